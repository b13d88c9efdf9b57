package check

import (
	"fmt"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules about backoff and the timeout.
var (
	backoffRule = &Rule{
		Name:     "timing/backoff",
		Sentence: "A pod stays in backoff until its backoff time has passed, and leaves at most one second later.",
		Symptoms: []string{"early", "late"},
		Needs:    capability.Listing | capability.Backoff,
		checkPod: func(p *pass, m *misplacement) {
			switch {
			case !m.misrouted() || m.skippedGates():
			case m.got.Place == trace.Active:
				p.reportTiming(m, "early", "its backoff ends at "+formatTime(m.want.Earliest))
			case m.got.Place == trace.Backoff:
				p.reportTiming(m, "late", p.backoffEnd(m.want.Name))
			}
		},
	}

	timeoutRule = &Rule{
		Name:     "timing/timeout",
		Sentence: "An unschedulable or gated pod is flushed once it has waited for the timeout: not earlier, and at most 30 seconds later.",
		Symptoms: []string{"early", "late"},
		Needs:    capability.Listing | capability.Parking | capability.Timeout,
		checkPod: func(p *pass, m *misplacement) {
			switch {
			case m.wokenNeedlessly() && m.dueToTime():
				p.reportTiming(m, "early", "it times out no sooner than "+formatTime(m.want.Earliest))
			case m.missedTimeout():
				p.reportTiming(m, "late", "it had to time out by "+formatTime(p.podBefore(m.want.Name).Latest))
			}
		},
	}
)

func (m *misplacement) missedTimeout() bool {
	return m.notWoken() && m.dueToTime() && m.got.Place.Parked()
}

// reportTiming reports a misplaced pod, and adds the deadline and the current time to the message.
func (p *pass) reportTiming(m *misplacement, symptom, times string) {
	want := fmt.Sprintf("%s (%s; it is now %s)", formatPlaces(m.want.Places), times, formatTime(p.model.Now()))
	p.reportPod(m.want.Name, symptom, "pod "+m.want.Name, want, formatListed(m.entries))
}

// backoffEnd describes when a pod's backoff ended, for a message about a pod that should have left backoff.
func (p *pass) backoffEnd(name string) string {
	if was := p.podBefore(name); was.Places.Has(trace.Backoff) {
		return "its backoff ended at " + formatTime(was.Earliest)
	}
	return "it has no backoff to wait for"
}

// podBefore returns a pod as the model had it before the step.
func (p *pass) podBefore(name string) model.Pod {
	return *podNamed(p.podsBefore, name)
}

// formatTime rounds to milliseconds, to hide the microsecond by which the clock moves after each step.
func formatTime(at time.Duration) string { return at.Round(time.Millisecond).String() }
