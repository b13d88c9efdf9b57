package kinds

import (
	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/trace"
)

// An expect line only looks, and only people write one.
func init() {
	describe(Kind{
		Op: trace.Expect, Subject: WholeQueue, Overlap: Alone,
		OptionsNeed: func(s *trace.Step) (needs profile.Capability) {
			for _, claim := range s.Expectations {
				needs |= claimNeeds(claim)
			}
			return needs
		},
		Call: func(*caller.Caller, trace.Step) caller.Call { return caller.Nothing },
		Draw: Drawing{Weight: Never},
		Plainer: func(s trace.Step, vary Vary) {
			for i := range s.Expectations {
				vary(len(s.Expectations) > 1, func(s *trace.Step) { s.Expectations = s.Expectations[i : i+1] })
			}
		},
	})
}

func claimNeeds(claim trace.Expectation) profile.Capability {
	switch claim.Subject {
	case trace.PendingGauge:
		return profile.PendingGauge
	case trace.PluginGauge:
		return profile.PluginGauge
	case trace.NominatedPods:
		return profile.Nominees
	case trace.PublishedPods, trace.AssumedPods:
		return profile.Binding
	}
	if claim.Want == trace.Backoff.String() {
		return profile.Listing | profile.Backoff
	}
	return profile.Listing
}
