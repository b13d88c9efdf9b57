package check_test

import (
	"testing"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
)

func TestTheIDOfAStrandedPod(t *testing.T) {
	tr := parse(t, "do node n1")
	evidence := func() map[string]string { return map[string]string{"reproduce.sh": ""} }
	for _, c := range []struct {
		stranded   *target.Stranded
		id, plugin string
	}{
		{nil, "", ""},
		{&target.Stranded{Plugin: "Quota", Event: "NodeAdd"}, "plugin/wake:Quota.NodeAdd", "Quota"},
		{&target.Stranded{Plugin: "Quota", Event: "NodeAdd", Reason: "stale", Evidence: evidence}, "plugin/wake:Quota.NodeAdd.stale", "Quota"},
		{&target.Stranded{Plugin: "example.com/$(gate)", Event: "NodeAdd"}, "plugin/wake:example-com-gate-.NodeAdd", "example-com-gate-"},
	} {
		for _, detail := range []bool{false, true} {
			j := check.NewJudge(reference.New(tr, model.Traits{}), profile.Stepping|profile.Auditing, detail)
			got := j.AtRest(tr.Steps[0], observation.Outcome{After: &shown{Audit: &target.Audit{Examined: 1, Stranded: c.stranded}}})
			if id := ids(got); id != c.id || check.PluginOf(id) != c.plugin {
				t.Fatalf("want %q, got %q of the plugin %q", c.id, id, check.PluginOf(id))
			}
			if c.id != "" && (got[0].Evidence != nil) != (detail && c.stranded.Evidence != nil) {
				t.Errorf("%s, with detail %t: the evidence is %v", c.id, detail, got[0].Evidence)
			}
		}
	}
}

func TestAnAuditThatExaminedNothingIsNoVerdict(t *testing.T) {
	tr := parse(t, "do node n1")
	j := check.NewJudge(reference.New(tr, model.Traits{}), profile.Stepping|profile.Auditing, false)
	for _, reason := range []string{"it never rests", ""} {
		j.AtRest(tr.Steps[0], observation.Outcome{After: &shown{Audit: &target.Audit{Inconclusive: reason}}})
	}
	if got := j.Tally().Shortfall; got != "it never rests" {
		t.Errorf("the shortfall is %q", got)
	}
}
