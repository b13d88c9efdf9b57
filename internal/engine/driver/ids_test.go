package driver

import (
	"testing"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Users have stored these ids, so each misplacement must keep its own.
func TestTheIDOfEachMisplacement(t *testing.T) {
	hold := trace.HoldPlugin.Set()
	for _, c := range []struct {
		op                trace.Op
		from, want, got   trace.Place
		closed            trace.Plugins
		overdue, newBlame bool
		id                string
	}{
		{op: trace.Add, want: trace.Active, got: trace.Gone, id: "membership/one-place:lost"},
		{op: trace.Delete, from: trace.Active, want: trace.Gone, got: trace.Active, id: "membership/one-place:ghost"},
		{op: trace.Add, want: trace.Active, got: trace.Unschedulable, id: "membership/one-place:misplaced"},
		{op: trace.Add, want: trace.Gated, closed: hold, got: trace.Active, id: "membership/gates:skipped"},
		{op: trace.Add, want: trace.Active, got: trace.Gated, id: "membership/gates:needless"},
		{op: trace.Add, want: trace.Gated, closed: hold, got: trace.Gated, newBlame: true, id: "membership/gates:wrong-blame"},
		{op: trace.Event, from: trace.Gated, want: trace.Gated, closed: hold, got: trace.Active, id: "membership/gates:skipped"},
		{op: trace.Event, from: trace.Gated, want: trace.Gated, got: trace.Active, id: "membership/wake:needless"},
		{op: trace.Event, from: trace.Unschedulable, want: trace.Unschedulable, got: trace.Backoff, id: "membership/wake:needless"},
		{op: trace.Event, from: trace.Unschedulable, want: trace.Backoff, got: trace.Unschedulable, id: "membership/wake:missed"},
		{op: trace.Fail, from: trace.InFlight, want: trace.Backoff, got: trace.Unschedulable, id: "membership/wake:missed"},
		{op: trace.Activate, from: trace.Backoff, want: trace.Active, got: trace.Backoff, id: "membership/activate:ignored"},
		{op: trace.Activate, from: trace.Gated, want: trace.Active, got: trace.Gated, id: "membership/activate:ignored"},
		{op: trace.Activate, from: trace.Gated, want: trace.Active, got: trace.Gated, overdue: true, id: "timing/timeout:late"},
		{op: trace.Advance, from: trace.Gated, want: trace.Active, got: trace.Gated, id: "timing/timeout:late"},
		{op: trace.Advance, from: trace.Unschedulable, want: trace.Unschedulable, got: trace.Active, id: "timing/timeout:early"},
		{op: trace.Advance, from: trace.Backoff, want: trace.Backoff, got: trace.Active, id: "timing/backoff:early"},
		{op: trace.Advance, from: trace.Backoff, want: trace.Active, got: trace.Backoff, id: "timing/backoff:late"},
		{op: trace.Advance, from: trace.Backoff, want: trace.Gated, closed: hold, got: trace.Backoff, id: "timing/backoff:late"},
		{op: trace.Add, want: trace.Incomplete, got: trace.Active, id: "group/member:not-incomplete"},
		{op: trace.Fail, from: trace.InFlight, want: trace.Pending, got: trace.Active, id: "group/member:not-pending"},
		{op: trace.EndGroup, from: trace.Pending, want: trace.Active, got: trace.Pending, id: "group/member:stranded"},
		{op: trace.Assume, from: trace.InFlight, want: trace.Assumed, got: trace.Gone, id: "binding/once:missing"},
		{op: trace.Delete, from: trace.Assumed, want: trace.Gone, got: trace.Assumed, id: "binding/once:stray"},
	} {
		want := model.Pod{Place: c.want, Places: 1 << c.want, Closed: c.closed, Overdue: c.overdue}
		if id := misplacement(&want, c.from, c.got, c.op, c.newBlame); id != c.id {
			t.Errorf("after %s, from %s to %s and not %s: got %s, want %s", c.op, c.from, c.got, c.want, id, c.id)
		}
	}
}

func TestWhenAGaugeIsReported(t *testing.T) {
	for name, c := range map[string]struct {
		// The model wants 1 at each reading.
		readings []float64
		want     string
	}{
		"right":          {[]float64{1, 1}, ""},
		"off for good":   {[]float64{1, 2, 2}, "high"},
		"further off":    {[]float64{2, 3}, "highhigh"},
		"mended":         {[]float64{0, 1}, "low"},
		"off either way": {[]float64{2, 0}, "highlow"},
	} {
		var d drift
		got := ""
		for _, reading := range c.readings {
			got += d.update(model.Range{Min: 1, Max: 1}, reading)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
