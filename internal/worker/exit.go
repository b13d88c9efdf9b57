package worker

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

// exit is how a worker process ended, and what it printed after its last reply.
type exit struct {
	state   *os.ProcessState
	printed string
}

func (e exit) describe(who string) string {
	return fmt.Sprintf("%s ended (%s)%s", who, e.state, quote(e.printed))
}

// cause returns the first line of the crash's message, or else the exit status.
func (e exit) cause() string {
	if !fatal.MatchString(e.printed) {
		return e.state.String()
	}
	line, _, _ := strings.Cut(excerpt(e.printed), "\n")
	return line
}

// frame returns the target's stack frame in which the process crashed. It is the zero StackFrame if the process printed no crash.
func (e exit) frame() run.StackFrame { return run.FrameOfPanic(crashingStack(e.printed)) }

// signature identifies a crash. The message alone is not enough, since every nil dereference has the same message.
type signature struct{ cause, where, line string }

func (e exit) signature() signature {
	frame := e.frame()
	return signature{e.cause(), frame.Name(), frame.Position()}
}

var exhausted = regexp.MustCompile(`^fatal error: .*(out of memory|cannot allocate memory|newosproc)`)

// notTargetsBug returns an error that says why the worker's death is not a bug of the target, or nil if it may be one.
func (e exit) notTargetsBug() error {
	calls := crashingCalls(e.printed)
	var advice string
	switch {
	case killedFromOutside(e.state):
		advice = "the worker was killed from outside, which is not a finding; if the machine ran out of memory, add memory or lower --jobs"
	case exhausted.MatchString(e.cause()) && (len(calls) == 0 || calls[0].IsSuite()):
		advice = "memory ran out, but not in the target's code; add memory, lower --jobs or shorten the trace"
	case run.CrossedBubbles(e.cause()):
		advice = "this is a limit of the suite, not a finding: " + run.OutsideAdvice
	case len(calls) > 0 && !slices.ContainsFunc(calls, run.StackFrame.IsTarget):
		advice = "this is a bug in queueconform and not in the target; please report it"
	default:
		return nil
	}
	return errors.New(e.describe("a worker") + "\n" + advice)
}

// result reports the worker's death as a crash of the target in t, the trace that the worker was running.
func (e exit) result(t trace.Trace) check.Result {
	frame := e.frame()
	crash := check.Violation{
		ID: check.Panic.ID("in-background"), Trace: t,
		About: "the target", Want: "a clean run", Got: e.cause(), Details: excerpt(e.printed),
		Where: cmp.Or(frame.Name(), check.Nowhere), Line: cmp.Or(frame.Position(), e.cause()),
	}
	// Report data races too, since a race may be what crashed the process.
	return check.Result{Violations: append(racesIn(e.printed, t), crash), Tally: check.Tally{Traces: 1, EndedEarly: 1}, EndedAt: -1}
}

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

// crashingCalls returns the frames of the goroutine that crashed, without the frames of shared libraries.
func crashingCalls(printed string) []run.StackFrame {
	calls := slices.DeleteFunc(run.ParseStack(crashingStack(printed)), run.StackFrame.IsShared)
	// Drop the callers of Serve. They are the user's test function, which must not count as the target's code.
	isServe := func(c run.StackFrame) bool { return c.Package == suite+"/internal/worker" && c.Function == "Serve" }
	if i := slices.IndexFunc(calls, isServe); i >= 0 {
		return calls[:i+1]
	}
	return calls
}
