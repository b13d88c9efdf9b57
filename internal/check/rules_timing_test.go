package check_test

import (
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

func TestATimingViolationStatesTheDeadline(t *testing.T) {
	const (
		erred    = "set initial-backoff=3s; add a; pop; fail a error;"
		rejected = "set max-unschedulable=20s; add a; pop; fail a fit;"
	)
	for _, c := range []struct {
		steps      string
		was, is    trace.Place
		id, wanted string
	}{
		{erred + "advance 2100ms", trace.Backoff, trace.Active, "timing/backoff:early", "backoff (its backoff ends at 3s; it is now 2.1s)"},
		{erred + "advance 5s", trace.Backoff, trace.Backoff, "timing/backoff:late", "active (its backoff ended at 3s; it is now 5s)"},
		{rejected + "advance 15s", trace.Unschedulable, trace.Active, "timing/timeout:early", "unschedulable (it times out no sooner than 20s; it is now 15s)"},
		{rejected + "advance 1m", trace.Unschedulable, trace.Unschedulable, "timing/timeout:late", "active (it had to time out by 50s; it is now 1m0s)"},
	} {
		tr := parse(t, c.steps)
		last := tr.Steps[len(tr.Steps)-1]
		checker := after(tr, capability.Listing, tr.Steps[:len(tr.Steps)-1])
		checker.AtRest(trace.Step{}, observation.Outcome{Now: checker.Model().Now() + model.Tick, After: &shown{Listing: in(c.was)}})
		found := checker.AtRest(last, observation.Outcome{Now: checker.Model().Now() + last.Duration, After: &shown{Listing: in(c.is)}})
		if ids(found) != c.id || found[0].Want != c.wanted {
			t.Errorf("%s: got %+v, want %s: %s", c.steps, found, c.id, c.wanted)
		}
	}
}
