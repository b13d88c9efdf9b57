package check_test

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func broken(rule string, symptom ...string) observation.RuleResult {
	return observation.RuleResult{Rule: rule, Result: target.Result{Violation: &target.Violation{Symptom: symptom}}}
}

func TestSystemReturnsTheFirstViolation(t *testing.T) {
	type results = []observation.RuleResult
	held := observation.RuleResult{Rule: "cluster/order"}
	for _, c := range []struct {
		name    string
		err     error
		results results
		want    string
	}{
		{"every rule holds", nil, results{held}, ""},
		{"two rules are broken", nil, results{held, broken("cluster/capacity", "cpu"), broken("cluster/wake", "x")}, "cluster/capacity:cpu"},
		{"several words", nil, results{broken("plugin/wake", "NodePorts", "Pod", "Delete")}, "plugin/wake:NodePorts.Pod.Delete"},
		{"characters that an id cannot hold", nil, results{broken("plugin/wake", "example.com/gpu", "a: b")}, "plugin/wake:example-com-gpu.a-b"},
		{"empty last words", nil, results{broken("plugin/wake", "NodePorts", "", "")}, "plugin/wake:NodePorts"},
		{"the step fails", errors.New("no"), results{broken("cluster/capacity", "cpu")}, "crash/error:other"},
	} {
		checker := check.NewChecker(nil, 0, false)
		got := ids(checker.System(observation.SystemOutcome{Reply: &observation.Reply{Op: trace.Do, Err: c.err}, Results: c.results}))
		if got != c.want || checker.Diverged() != (c.want != "") {
			t.Errorf("%s: got %q and Diverged %t, want %q", c.name, got, checker.Diverged(), c.want)
		}
	}
}

func TestSystemTalliesChecksAndNotes(t *testing.T) {
	checker := check.NewChecker(nil, 0, false)
	report := func(reply *observation.Reply, result target.Result) {
		checker.System(observation.SystemOutcome{Reply: reply, Results: []observation.RuleResult{{Rule: "cluster/wake", Result: result}}})
	}
	report(&observation.Reply{Op: trace.Do}, target.Result{Checks: 2, Notes: []string{"refused", "refused"}})
	report(nil, target.Result{Checks: 3, Notes: []string{"placed"}, Inconclusive: "no nodes"})
	tally := checker.Tally()
	if tally.Steps != 1 || tally.Checks("cluster/wake") != 5 || tally.Unchecked != "no nodes" || checker.Diverged() {
		t.Errorf("got %d steps, %d checks, the reason %q and Diverged %t", tally.Steps, tally.Checks("cluster/wake"), tally.Unchecked, checker.Diverged())
	}
	if want := map[string]int{"refused": 2, "placed": 1}; !maps.Equal(tally.Notes, want) {
		t.Errorf("got the notes %v, want %v", tally.Notes, want)
	}
}

func TestSystemDescribesAViolation(t *testing.T) {
	result := broken("plugin/wake", "NodePorts")
	found := result.Violation
	found.Plugin, found.About, found.Want, found.Got = "NodePorts", "b", "on n2", "unschedulable"
	found.Evidence = func() map[string]string { return map[string]string{"pods.yaml": "kind: Pod"} }
	for _, detail := range []bool{false, true} {
		checker := check.NewChecker(nil, 0, detail)
		pods := []target.PodState{{Name: "b", Place: trace.Unschedulable}, {Name: "a", Place: trace.Bound, Node: "n1"}}
		v := checker.System(observation.SystemOutcome{Pods: pods, Results: []observation.RuleResult{result}})[0]
		if v.Plugin != "NodePorts" || v.Message() != "b: want on n2, got unschedulable" || (len(v.Evidence) > 0) != detail {
			t.Errorf("with detail %t: got %+v", detail, v)
		}
		want := []check.Value{{Name: "a", Model: "on n1", Real: "on n1"}, {Name: "b", Model: "on n2", Real: "unschedulable", Wrong: true}}
		if got := checker.SystemSnapshot().Frame().Pods; !slices.Equal(got, want) {
			t.Errorf("got the frame %+v, want %+v", got, want)
		}
	}
}

func TestTheEndOfASystemIsCheckedOnlyForCrashes(t *testing.T) {
	ending := &observation.Ending{Panic: &observation.Crash{}, PopBlocked: true}
	violations := check.NewChecker(nil, 0, false).End(ending)
	if ids(violations) != "crash/panic:in-call" || violations[0].Where != check.Nowhere {
		t.Errorf("got %+v, want only a panic in an unknown function", violations)
	}
}
