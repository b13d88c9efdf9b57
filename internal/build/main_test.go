package build

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	// The tests make workspaces of their own, which go would not look for if the caller has set GOWORK.
	if err := os.Unsetenv("GOWORK"); err != nil {
		panic(err)
	}
	m.Run()
}
