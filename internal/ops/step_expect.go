package ops

import (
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
	case trace.PublishedPods, trace.AssumedPods:
		return capability.Binding
	}
	if claim.Want == trace.Backoff.String() {
		return capability.Listing | capability.Backoff
	}
	return capability.Listing
}
