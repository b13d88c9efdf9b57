package model

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/trace"
)

func TestPods(t *testing.T) {
	m := after(t, Traits{}, "add b nominated=n1; pop; fail b fit; gate b; add a group=g")
	want := []Pod{
		{
			Name: "b", Places: only(trace.Unschedulable), Place: trace.Unschedulable,
			Closed: trace.QuotaPlugin.Set(), Rejectors: trace.FitPlugin.Set(), Nominated: "n1", Published: "n1",
			Earliest: 5*time.Minute + 2*Tick, Latest: 330*time.Second + 2*Tick, Record: Record{Generation: 1, Attempts: 1},
		},
		{Name: "a", Group: "g", Places: only(trace.Incomplete), Place: trace.Incomplete, Record: Record{Generation: 1}},
	}
	if diff := cmp.Diff(want, slices.Collect(m.Pods())); diff != "" {
		t.Error(diff)
	}
}

func TestSee(t *testing.T) {
	m := after(t, Traits{}, backingOff+"advance 1500ms")
	if m.See("a", trace.Gated, 0) || outcomes(m, "a") != "backoff (active)" {
		t.Errorf("after an impossible observation, a is %s", outcomes(m, "a"))
	}
	if !m.See("a", trace.Active, 0) || outcomes(m, "a") != "active" {
		t.Errorf("after a possible observation, a is %s", outcomes(m, "a"))
	}
	if !m.See("b", trace.Gone, 0) || m.See("b", trace.Active, 0) {
		t.Error("want gone to be the only possible place of an unknown pod")
	}
}

func TestOverdueLastsUntilTheNextAdvance(t *testing.T) {
	m := after(t, Traits{}, rejected+"advance 5m30s")
	if !m.Pod("a").Overdue {
		t.Error("a is not overdue")
	}
	m.Advance(Tick)
	if m.Pod("a").Overdue {
		t.Error("a is still overdue")
	}
}
