package impl_test

// This is a file of its own because conform builds conform_test.go outside the module.

import "github.com/queueconform/queueconform/test"

func init() { test.SeedRapid() }
