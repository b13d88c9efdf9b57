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

// ending is how a worker ended, and what it printed after its last reply.
type ending struct {
	state   *os.ProcessState
	printed string
}

func (e ending) describe(who string) string {
	return fmt.Sprintf("%s ended (%s)%s", who, e.state, quote(e.printed))
}

// cause returns the first line of the crash's message, or else the exit status.
func (e ending) cause() string {
	if !fatal.MatchString(e.printed) {
		return e.state.String()
	}
	line, _, _ := strings.Cut(lastWords(e.printed), "\n")
	return line
}

// place returns the target's call in which the process crashed. It is the zero Call after a plain exit.
func (e ending) place() run.StackFrame { return run.FrameOfPanic(crashingStack(e.printed)) }

// signature tells two deaths apart. The cause alone does not, since every nil dereference has the same message.
type signature struct{ cause, where, line string }

func (e ending) signature() signature {
	place := e.place()
	return signature{e.cause(), place.Name(), place.Position()}
}

var exhausted = regexp.MustCompile(`^fatal error: .*(out of memory|cannot allocate memory|newosproc)`)

// excuse returns why the target cannot be blamed for a death, or nil if it may be.
func (e ending) excuse() error {
	calls := crashingCalls(e.printed)
	var advice string
	switch {
	case killedFromOutside(e.state):
		advice = "it was killed from outside, which is no finding; if the system was short of memory, give it more or lower --jobs"
	case exhausted.MatchString(e.cause()) && (len(calls) == 0 || calls[0].IsSuite()):
		advice = "memory ran out, but not in the target's code; allow more, lower --jobs or shorten the trace"
	case run.CrossedBubbles(e.cause()):
		advice = "that is no finding: " + run.OutsideAdvice
	case len(calls) > 0 && !slices.ContainsFunc(calls, run.StackFrame.IsTarget):
		advice = "this is a fault of queueconform and not of the target; please report it"
	default:
		return nil
	}
	return errors.New(e.describe("a worker") + "\n" + advice)
}

// result blames the death on the target, in the trace that it was running.
func (e ending) result(t trace.Trace) check.Result {
	place := e.place()
	crash := check.Violation{
		ID: check.Panic.ID("in-background"), Trace: t,
		About: "the target", Want: "a clean run", Got: e.cause(), Details: lastWords(e.printed),
		Where: cmp.Or(place.Name(), check.Nowhere), Line: cmp.Or(place.Position(), e.cause()),
	}
	// The detector may have reported the race that then killed the process.
	return check.Result{Violations: append(racesIn(e.printed, t), crash), Tally: check.Tally{Traces: 1, EndedEarly: 1}, EndedAt: -1}
}
