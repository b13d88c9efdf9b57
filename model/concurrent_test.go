package model

import (
	"strings"
	"testing"
	"time"

	"github.com/queueconform/queueconform/trace"
)

func anyOrder(Reference) bool { return true }

func TestExplainCoversEveryOrder(t *testing.T) {
	for _, c := range []struct {
		before, atOnce string
		delay          time.Duration
		want           string
	}{
		{before: inFlight, atOnce: "event node; fail a fit", want: "backoff"},
		{before: inFlight, atOnce: "activate a; fail a fit", want: "active or backoff"},
		{before: "add-group g", atOnce: "add a group=g; delete-group g", want: "incomplete"},
		{before: rejected, atOnce: "add b", delay: 5 * time.Minute, want: "unschedulable (active)"},
	} {
		m := after(t, Traits{}, c.before)
		was := outcomes(m, "a")
		explained, exhaustive := m.explain(History{Delay: c.delay, Steps: parse(t, c.atOnce).Steps}, anyOrder)
		if got := outcomes(explained, "a"); got != c.want || !exhaustive {
			t.Errorf("%s: a is %s, want %s; exhaustive: %t", c.atOnce, got, c.want, exhaustive)
		}
		if outcomes(m, "a") != was {
			t.Errorf("%s: explain changed the original model", c.atOnce)
		}
	}
}

func TestExplainKeepsTheOrdersThatAgree(t *testing.T) {
	m := after(t, Traits{}, inFlight)
	history := History{Steps: parse(t, "activate a; fail a fit").Steps}
	for place, possible := range map[trace.Place]bool{trace.Active: true, trace.Backoff: true, trace.Unschedulable: false, trace.Gone: false} {
		explained, _ := m.explain(history, func(m Reference) bool { return m.See("a", place, 0) })
		if (explained != nil) != possible || possible && outcomes(explained, "a") != place.String() {
			t.Errorf("a in %s: explained is %t", place, explained != nil)
		}
	}
}

func TestActivatingAConcurrentlyDeletedMemberMayActivateItsGroup(t *testing.T) {
	m := after(t, Traits{}, "add a gates group=g; add b group=g; add-group g")
	history := History{Steps: parse(t, "delete a; activate a").Steps}
	for place, possible := range map[trace.Place]bool{trace.Active: true, trace.Gated: true, trace.Backoff: false} {
		if explained, _ := m.explain(history, func(m Reference) bool { return m.See("b", place, 0) }); (explained != nil) != possible {
			t.Errorf("b in %s: explained is %t", place, explained != nil)
		}
	}
}

func TestExplainIsNotExhaustiveIfNoModelCoversEveryOrder(t *testing.T) {
	for _, text := range []string{"delete a; update a label", "update a label; delete a", "nominate a n1; nominate a n2"} {
		explained, exhaustive := after(t, Traits{}, "add a").explain(History{Steps: parse(t, text).Steps}, anyOrder)
		if explained == nil || exhaustive {
			t.Errorf("%s: explained is %t, and exhaustive %t", text, explained != nil, exhaustive)
		}
	}
}

func TestExplainKeepsANodeThatSomeOrderVacatesDuringAnAttempt(t *testing.T) {
	m := popping(t, Traits{}, "add b; pop; assume b n1; add a")
	explained, _ := m.explain(History{Steps: parse(t, "delete b").Steps, Popped: firstVersions("a")}, anyOrder)
	if surely, possibly := explained.Fits(parse(t, "assume a n1 exclusive").Steps[0]); surely || !possibly {
		t.Errorf("a fits surely: %t, possibly: %t", surely, possibly)
	}
}

func TestExplainAcceptsAPopOnlyIfSomeOrderAllowsIt(t *testing.T) {
	m := popping(t, Traits{}, "add b gates")
	for name, possible := range map[string]bool{"a": true, "b": false} {
		explained, _ := m.explain(History{Steps: parse(t, "add a; activate b").Steps, Popped: firstVersions(name)}, anyOrder)
		if (explained != nil) != possible {
			t.Errorf("popping %s: explained is %t", name, explained != nil)
		}
	}
}

func TestExplainIsExhaustiveForAtMostSixSteps(t *testing.T) {
	for steps, want := range map[int]bool{6: true, 7: false} {
		history := History{Steps: parse(t, strings.Repeat("event node;", steps)).Steps}
		if _, exhaustive := after(t, Traits{}, rejected).explain(history, anyOrder); exhaustive != want {
			t.Errorf("%d steps: exhaustive is %t", steps, exhaustive)
		}
	}
}
