package main

// Every target's test imports these packages. Importing them here makes go download their dependencies along with conform's, so
// that a vendored checkout can be built offline.
import (
	_ "github.com/queueconform/queueconform/fuzz"
	_ "github.com/queueconform/queueconform/props"
)
