package model

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/trace"
)

// popping takes the steps in text, and then starts a pop, which waits if no pod is poppable.
func popping(t *testing.T, traits Traits, text string) *Model {
	t.Helper()
	m := after(t, traits, text)
	m.Apply(trace.Step{Op: trace.Pop, Wait: true})
	return m
}

func firstVersions(names string) (versions []Version) {
	for name := range strings.FieldsSeq(names) {
		versions = append(versions, Version{name, 1})
	}
	return versions
}

func TestPoppedReportsWhatIsWrongWithAPop(t *testing.T) {
	for _, c := range []struct {
		text, popped string
		want         *Mismatch
	}{
		{"add a; add b priority=1", "b", nil},
		{"add a; add b priority=1", "a", &Mismatch{OutOfTurn, "b", "a"}},
		{"add a; update a label", "a", &Mismatch{StaleVersion, "version 2 of a", "version 1"}},
		{"add a; add b gates", "b", &Mismatch{NotPoppable, "a", "b, which is gated"}},
		{"add a; delete a", "a", &Mismatch{NotPoppable, "no pod", "a, which is gone"}},
		{inFlight, "a", &Mismatch{NotPoppable, "no pod", "a, which is in-flight"}},
		{inFlight + "fail a error", "a", &Mismatch{NotPoppable, "no pod", "a, which is in backoff until 1s; it is now 0s"}},
		// Once a gate has refused the pod, kube-scheduler can no longer tell that it failed with an error.
		{inFlight + "gate a; fail a error; ungate a; event quota", "a", nil},
		// A restart gives all pods the same timestamp.
		{"add a; add b; restart", "b", nil},
		{twoMembers, "b a", nil},
		{twoMembers, "a", &Mismatch{WrongMembers, "a, b", "a"}},
		{twoMembers, "a a", &Mismatch{WrongMembers, "a, b", "a, a"}},
		{"add a; add b", "a b", &Mismatch{WrongMembers, "a", "a, b"}},
	} {
		if diff := cmp.Diff(c.want, popping(t, Traits{}, c.text).Popped(firstVersions(c.popped))); diff != "" {
			t.Errorf("%s; popping %s:\n%s", c.text, c.popped, diff)
		}
	}
}

func TestAPopAmongConcurrentStepsMayTakeAnyPodThatIsReady(t *testing.T) {
	for _, name := range []string{"a", "b"} {
		m := after(t, Traits{}, rejected+"add b priority=1; pop; fail b fit")
		m.Apply(trace.Step{Op: trace.Pop, Wait: true, Concurrent: true})
		m.Apply(trace.Step{Op: trace.Event, Trigger: trace.NodeEvent})
		if mismatch := m.Popped(firstVersions(name)); mismatch != nil {
			t.Errorf("popping %s: %+v", name, mismatch)
		}
	}
}

func TestAPopThatReturnsNothingEnds(t *testing.T) {
	m := popping(t, Traits{}, "add a gates")
	if !m.Popping() || m.Popped(nil) != nil || m.Popping() {
		t.Error("want the pop to wait, and to end after Popped(nil)")
	}
}

func TestAWaitingPopGetsTheBestOfThePodsThatBecomePoppableFirst(t *testing.T) {
	const (
		twoErred  = "add a; add b priority=1; pop; pop; fail a error; advance 300ms; fail b error; pop wait"
		twoParked = "add a; add b priority=1; pop; pop; fail a fit; fail b fit; advance 5s; pop wait"
	)
	for _, c := range []struct {
		text, then string
		wait       time.Duration
		accepted   string
	}{
		{text: twoErred, then: "advance 1s", wait: 800 * time.Millisecond, accepted: "a"},
		{text: twoErred, then: "advance 1s", wait: 1500 * time.Millisecond, accepted: "b"},
		{text: twoParked, then: "event node", accepted: "b"},
		{text: twoParked, then: "event node only=a", accepted: "a"},
	} {
		accepted := ""
		for _, name := range []string{"a", "b"} {
			m := after(t, Traits{}, c.text)
			m.Apply(parse(t, c.then).Steps[0])
			m.Advance(c.wait)
			if m.Popped([]Version{{name, 1}}) == nil {
				accepted += name
			}
		}
		if accepted != c.accepted {
			t.Errorf("%s; %s: after %s it may get %q, want %q", c.text, c.then, c.wait, accepted, c.accepted)
		}
	}
}
