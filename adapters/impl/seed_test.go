package impl_test

// This file is separate because conform builds conform_test.go outside the module, where package test is not available.

import "github.com/queueconform/queueconform/test"

func init() { test.SeedRapid() }
