package main

// Every target imports these. Importing them here too makes go fetch their
// dependencies along with conform's, so a vendored checkout then builds offline.
import (
	_ "github.com/queueconform/queueconform/fuzz"
	_ "github.com/queueconform/queueconform/props"
)
