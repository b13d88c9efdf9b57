package capability_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// errorMatches reports whether err contains want or, if want is "", whether err is nil.
func errorMatches(err error, want string) bool {
	if err == nil {
		return want == ""
	}
	return want != "" && strings.Contains(err.Error(), want)
}

func holds(target.System) target.Result { return target.Result{} }

func systemWithRule(name string) target.Target {
	return target.Target{
		Steps:  []target.Step{{Form: "node n1|n2"}},
		System: &target.SystemSpec{Rules: []target.Rule[target.System]{{RuleInfo: target.RuleInfo{Name: name}, AfterStep: holds}}},
	}
}

func TestOfSystemChecksRuleNames(t *testing.T) {
	for name, valid := range map[string]bool{
		"cluster/capacity": true, "my-plugin/no-overcommit": true,
		"": false, "capacity": false, "cluster/": false, "/capacity": false, "a/b/c": false,
		"Cluster/capacity": false, "cluster/capacity:cpu": false, "cluster/rule1": false,
	} {
		if _, err := capability.OfSystem(systemWithRule(name)); (err == nil) != valid || !valid && !errorMatches(err, "needs a name such as") {
			t.Errorf("%q: got %v, want valid to be %t", name, err, valid)
		}
	}
}

func TestOfSystemChecksStepsAndRules(t *testing.T) {
	for _, c := range []struct {
		name    string
		change  func(*target.Target)
		wantErr string
	}{
		{"a rule with only AtEnd", func(t *target.Target) { t.System.Rules[0].AfterStep, t.System.Rules[0].AtEnd = nil, holds }, ""},
		{"a rule with no function", func(t *target.Target) { t.System.Rules[0].AfterStep = nil }, "AfterStep or AtEnd"},
		{"no rules", func(t *target.Target) { t.System.Rules = nil }, "needs Steps and Rules"},
		{"no steps", func(t *target.Target) { t.Steps = nil }, "needs Steps and Rules"},
		{"an invalid step", func(t *target.Target) { t.Steps[0].Form = "addNode" }, "lower-case letters"},
		{"a negative weight", func(t *target.Target) { t.Steps[0].Weight = -1 }, "Weight must not be negative"},
	} {
		system := systemWithRule("cluster/capacity")
		c.change(&system)
		if _, err := capability.OfSystem(system); !errorMatches(err, c.wantErr) {
			t.Errorf("%s: got %v, want %q", c.name, err, c.wantErr)
		}
	}
}

func TestOfSystemDescribesTheSystem(t *testing.T) {
	system := systemWithRule("cluster/capacity")
	system.System.Corpus = maps.All(map[string]trace.Trace{"stored": {Format: 2}})
	info, err := capability.OfSystem(system)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(info.System.Rules, []target.RuleInfo{{Name: "cluster/capacity"}}) {
		t.Errorf("got the rules %v", info.System.Rules)
	}
	if corpus := info.System.Corpus; len(corpus) != 1 || corpus[0].Name != "stored" || corpus[0].Trace.Format != 2 {
		t.Errorf("got the corpus %v", corpus)
	}
	if !info.Capabilities.Has(capability.CustomStepping) || info.Capabilities.Has(capability.Listing) || info.Custom.Find([]string{"node", "n2"}) != 0 {
		t.Errorf("got the capabilities %b and the steps %v, want custom steps and no listing", info.Capabilities, info.Custom)
	}
	for _, op := range trace.Ops() {
		if want := op == trace.Do || op == trace.Advance || op == trace.Expect; info.Takes(op) != want {
			t.Errorf("Takes(%s) is %t", op, !want)
		}
	}
}
