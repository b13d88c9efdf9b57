package check

import (
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// wrongPlaceCase describes a pod that is listed once, in a place that the model does not allow.
type wrongPlaceCase struct {
	op                trace.Op
	from, want, got   trace.Place
	closed            trace.Plugins
	overdue, newBlame bool
}

var emptyModel = capability.ContractModel(trace.Trace{}, model.Traits{})

// ids returns the ids that all the rules together report for the case.
func (m wrongPlaceCase) ids() (ids []string) {
	x := &misplacement{
		want: model.Pod{Place: m.want, Places: 1 << m.want, Closed: m.closed, Overdue: m.overdue},
		from: target.Member{Place: m.from}, got: target.Member{Place: m.got}, op: m.op, wrongPlace: true,
	}
	if m.newBlame {
		x.got.Gate = "quota"
	}
	if m.got != trace.Gone {
		x.entries, x.listed = observation.Listing{x.got}, 1
	}
	p := pass{model: emptyModel}
	for _, rule := range podRules {
		rule.checkPod(p.forRule(rule), x)
	}
	for _, v := range p.takeViolations() {
		ids = append(ids, v.ID)
	}
	return ids
}

// Users have stored these ids, so the id of a misplacement must never change.
func TestTheIDOfEachMisplacement(t *testing.T) {
	hold := trace.HoldPlugin.Set()
	for m, want := range map[wrongPlaceCase]string{
		{op: trace.Add, want: trace.Active, got: trace.Gone}:                                          "membership/one-place:lost",
		{op: trace.Delete, from: trace.Active, want: trace.Gone, got: trace.Active}:                   "membership/one-place:ghost",
		{op: trace.Add, want: trace.Active, got: trace.Unschedulable}:                                 "membership/one-place:misplaced",
		{op: trace.Add, want: trace.Gated, closed: hold, got: trace.Active}:                           "membership/gates:skipped",
		{op: trace.Add, want: trace.Active, got: trace.Gated}:                                         "membership/gates:needless",
		{op: trace.Add, want: trace.Gated, closed: hold, got: trace.Gated, newBlame: true}:            "membership/gates:wrong-blame",
		{op: trace.Event, from: trace.Gated, want: trace.Gated, closed: hold, got: trace.Active}:      "membership/gates:skipped",
		{op: trace.Event, from: trace.Gated, want: trace.Gated, got: trace.Active}:                    "membership/wake:needless",
		{op: trace.Event, from: trace.Unschedulable, want: trace.Unschedulable, got: trace.Backoff}:   "membership/wake:needless",
		{op: trace.Event, from: trace.Unschedulable, want: trace.Backoff, got: trace.Unschedulable}:   "membership/wake:missed",
		{op: trace.Fail, from: trace.InFlight, want: trace.Backoff, got: trace.Unschedulable}:         "membership/wake:missed",
		{op: trace.Activate, from: trace.Backoff, want: trace.Active, got: trace.Backoff}:             "membership/activate:ignored",
		{op: trace.Activate, from: trace.Gated, want: trace.Active, got: trace.Gated}:                 "membership/activate:ignored",
		{op: trace.Activate, from: trace.Gated, want: trace.Active, got: trace.Gated, overdue: true}:  "timing/timeout:late",
		{op: trace.Advance, from: trace.Gated, want: trace.Active, got: trace.Gated}:                  "timing/timeout:late",
		{op: trace.Advance, from: trace.Unschedulable, want: trace.Unschedulable, got: trace.Active}:  "timing/timeout:early",
		{op: trace.Advance, from: trace.Backoff, want: trace.Backoff, got: trace.Active}:              "timing/backoff:early",
		{op: trace.Advance, from: trace.Backoff, want: trace.Active, got: trace.Backoff}:              "timing/backoff:late",
		{op: trace.Advance, from: trace.Backoff, want: trace.Gated, closed: hold, got: trace.Backoff}: "timing/backoff:late",
		{op: trace.Add, want: trace.Incomplete, got: trace.Active}:                                    "group/member:not-incomplete",
		{op: trace.Fail, from: trace.InFlight, want: trace.Pending, got: trace.Active}:                "group/member:not-pending",
		{op: trace.EndGroup, from: trace.Pending, want: trace.Active, got: trace.Pending}:             "group/member:stranded",
		{op: trace.Assume, from: trace.InFlight, want: trace.Assumed, got: trace.Gone}:                "binding/once:missing",
		{op: trace.Delete, from: trace.Assumed, want: trace.Gone, got: trace.Assumed}:                 "binding/once:stray",
	} {
		if got := m.ids(); !slices.Equal(got, []string{want}) {
			t.Errorf("%+v: got %q, want %s", m, got, want)
		}
	}
}

// If no rule reported a misplacement, a wrong place would pass. If two did, the order of the rules would decide the id.
func TestExactlyOneRuleReportsEachMisplacement(t *testing.T) {
	for _, op := range trace.Ops() {
		for places := range int(contract.NumPlaces) * int(contract.NumPlaces) * int(contract.NumPlaces) {
			n := int(contract.NumPlaces)
			m := wrongPlaceCase{op: op, from: trace.Place(places % n), want: trace.Place(places / n % n), got: trace.Place(places / n / n)}
			if m.want == m.got || m.want == trace.InFlight || m.got == trace.InFlight {
				continue
			}
			for _, m.closed = range []trace.Plugins{0, trace.HoldPlugin.Set()} {
				for _, m.overdue = range []bool{false, true} {
					if ids := m.ids(); len(ids) != 1 {
						t.Fatalf("%+v: got %q", m, ids)
					}
				}
			}
		}
	}
}
