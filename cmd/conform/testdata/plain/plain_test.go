// Package plain has a test, but no test that calls the library.
package plain

import "testing"

func TestSomethingElse(t *testing.T) { t.Skip("it only has to exist") }
