//go:build !unix

package scheduler

// unsubscribeDebugger does nothing here, because the debugger subscribes to the interrupt signal, which other code needs too.
func unsubscribeDebugger() {}
