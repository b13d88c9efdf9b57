package ops

import (
	"fmt"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// An expect line makes no call to the queue. It is written by hand, and never generated.
func init() {
	register(Spec{
		Op: trace.Expect, Subject: WholeQueue, Overlap: Alone,
		OptionsNeed: func(s *trace.Step) (needs capability.Set) {
			for _, claim := range s.Expectations {
				needs |= claimNeeds(claim)
			}
			return needs
		},
		Call: func(*Caller, trace.Step) Call { return noCall },
		Draw: Drawing{Weight: Never},
		Simpler: func(s trace.Step, vary Vary) {
			for i := range s.Expectations {
				vary(len(s.Expectations) > 1, func(s *trace.Step) { s.Expectations = s.Expectations[i : i+1] })
			}
		},
	})
}

func claimNeeds(claim trace.Expectation) capability.Set {
	switch claim.Subject {
	case trace.PendingGauge:
		return capability.PendingGauge
	case trace.PluginGauge:
		return capability.PluginGauge
	case trace.NominatedPods:
		return capability.Nominees
	case trace.PublishedPods, trace.AssumedPods, trace.BoundPods:
		return capability.Binding
	}
	if claim.Want == trace.Backoff.String() {
		return capability.Listing | capability.Backoff
	}
	return capability.Listing
}

// systemLacks returns the reason why a whole system cannot check an expect line, or "". Such a target shows only the state of each pod.
func systemLacks(step *trace.Step) string {
	for _, claim := range step.Expectations {
		if claim.Subject == trace.PendingGauge || claim.Subject == trace.PluginGauge || claim.Subject == trace.NominatedPods {
			return fmt.Sprintf("a whole system cannot check %q; expect a pod's place, or bound.NODE, assumed.NODE or published.NODE", claim)
		}
	}
	return ""
}
