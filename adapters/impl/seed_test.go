package impl_test

// This is a file of its own because conform builds conform_test.go outside the module.

import _ "github.com/queueconform/queueconform/internal/selfcheck/seeded"
