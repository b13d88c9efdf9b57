package worker

import (
	"regexp"
	"slices"

	"github.com/queueconform/queueconform/internal/run"
)

const suite = run.SuiteModule

var running = regexp.MustCompile(`(?ms)^goroutine \d+ [^\n]*\[running.*?(\n\n|\z)`)

// crashingStack returns the stack of the goroutine that crashed, or "" if the process printed no crash.
func crashingStack(printed string) string {
	at := fatal.FindStringIndex(printed)
	if at == nil {
		return ""
	}
	return running.FindString(printed[at[0]:])
}

// crashingCalls returns the calls of the goroutine that crashed, but for those that could be anybody's.
func crashingCalls(printed string) []run.StackFrame {
	calls := slices.DeleteFunc(run.ParseStack(crashingStack(printed)), run.StackFrame.IsShared)
	// Outside Serve there is only the test that called it.
	isServe := func(c run.StackFrame) bool { return c.Package == suite+"/internal/worker" && c.Function == "Serve" }
	if i := slices.IndexFunc(calls, isServe); i >= 0 {
		return calls[:i+1]
	}
	return calls
}
