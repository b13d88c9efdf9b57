package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
)

var systemRule = target.RuleInfo{Name: "cluster/capacity", Sentence: "No node is overcommitted."}

func TestEveryRuleIsComplete(t *testing.T) {
	for _, rule := range All() {
		checked := slices.Contains(slices.Concat(callRules, popRules, podRules, stateRules, gaugeRules, batchRules, expectRules, endRules), rule)
		if !checked || !strings.HasSuffix(rule.Sentence, ".") || Of(rule.Name) != rule {
			t.Errorf("%s needs a check function, a sentence and a unique name", rule.Name)
		}
	}
}

func TestAllAppendsTheRulesOfSystems(t *testing.T) {
	rules := All(systemRule)
	if !slices.Equal(rules[:len(rules)-1], All()) {
		t.Errorf("got %q, want the built-in rules and one more", rules.Names())
	}
	rule := rules.Of("cluster/capacity:cpu")
	if rule == nil || (target.RuleInfo{Name: rule.Name, Sentence: rule.Sentence}) != systemRule {
		t.Errorf("got %+v, want %+v", rule, systemRule)
	}
	if Of(systemRule.Name) != nil {
		t.Error("the system's rule has become a built-in rule")
	}
}

func TestRulesOf(t *testing.T) {
	for _, c := range []struct {
		name   string
		system *capability.System
		want   []string
	}{
		{"a queue", nil, All().Names()},
		{
			"a whole system", &capability.System{Rules: []target.RuleInfo{systemRule, {Name: "cluster/wake"}}},
			[]string{"cluster/capacity", "cluster/wake", "race/data", "crash/panic", "crash/hang", "crash/leak", "crash/error", "expect"},
		},
	} {
		if got := RulesOf(capability.Info{System: c.system}).Names(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestValidID(t *testing.T) {
	queue, system := All(), RulesOf(capability.Info{System: &capability.System{Rules: []target.RuleInfo{systemRule}}})
	for _, c := range []struct {
		rules       Rules
		id, wantErr string
	}{
		{queue, "gauge/pending:gated-low", ""},
		{queue, "race/data:Queue.Add+Queue.List", ""},
		{queue, "gauge/pending:gated-lo", `did you mean "gauge/pending:gated-low"`},
		{queue, "gauge/pending", "unknown finding id"},
		{queue, "cluster/capacity:cpu", "unknown finding id"},
		{system, "cluster/capacity:any.symptom", ""},
		{system, "crash/panic:in-call", ""},
		{system, "cluster/capacity", "unknown finding id"},
		{system, "gauge/pending:gated-low", "unknown finding id"},
	} {
		if err := c.rules.ValidID(c.id); (err == nil) != (c.wantErr == "") || err != nil && !strings.Contains(err.Error(), c.wantErr) {
			t.Errorf("%s: got %v, want %q", c.id, err, c.wantErr)
		}
	}
}

func TestEndsTrace(t *testing.T) {
	for _, c := range []struct {
		violation Violation
		want      bool
	}{
		{Violation{ID: "membership/one-place:lost"}, true},
		{Violation{ID: "cluster/capacity:cpu"}, true},
		{Violation{ID: "gauge/pending:gated-low", OnlyReading: true}, false},
		{Violation{ID: "crash/leak:goroutine"}, false},
	} {
		if got := EndsTrace(c.violation); got != c.want {
			t.Errorf("%s: got %t, want %t", c.violation.ID, got, c.want)
		}
	}
}

func TestSeverityOf(t *testing.T) {
	for id, want := range map[string]Severity{
		"gauge/pending:gated-low": Low, "race/outcome:gauges": Low,
		"group/entry:split": Medium, "membership/wake:needless": Medium,
		"membership/wake:missed": High, "group/member:stranded": High, "cluster/capacity:cpu": High,
	} {
		if got := SeverityOf(id); got != want {
			t.Errorf("%s: got %s, want %s", id, got, want)
		}
	}
}
