# This module's own queue. It names no module, so it takes no version.
queue: github.com/queueconform/queueconform/impl
# The adapter is an ordinary package, and only the test that calls it is copied.
files: conform_test.go
buildTime: up to a minute
