package worker

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/finding"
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

var exhausted = regexp.MustCompile(`^fatal error: .*(out of memory|cannot allocate memory|newosproc)`)

// excuse returns why the target cannot be blamed for a death, or nil if it may be.
func (e ending) excuse() error {
	calls := crashingCalls(e.printed)
	isTarget := func(c call) bool { return !c.isSuite() }
	var advice string
	switch {
	case killedFromOutside(e.state):
		advice = "it was killed from outside, which is no finding; if the system was short of memory, give it more or lower --jobs"
	case exhausted.MatchString(e.cause()) && (len(calls) == 0 || calls[0].isSuite()):
		advice = "memory ran out, but not in the target's code; allow more, lower --jobs or shorten the trace"
	case len(calls) > 0 && !slices.ContainsFunc(calls, isTarget):
		advice = "this is a fault of queueconform and not of the target; please report it"
	default:
		return nil
	}
	return errors.New(e.describe("a worker") + "\n" + advice)
}

// result blames the death on the target, in the trace that it was running.
func (e ending) result(t trace.Trace) finding.Result {
	crash := finding.Violation{
		ID: check.Panic.ID("in-background"), Trace: t,
		About: "the target", Want: "a clean run", Got: e.cause(), Details: lastWords(e.printed),
	}
	// The detector may have reported the race that then killed the process.
	return finding.Result{Violations: append(racesIn(e.printed, t), crash), Tally: finding.Tally{Traces: 1}}
}
