package model_test

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

func steps(t *testing.T, text string) trace.Trace {
	t.Helper()
	tr, err := trace.Parse("test", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

// after plays all steps but the last as a queue would, and keeps every outcome of the last.
func after(t *testing.T, traits model.Traits, text string) *model.Model {
	t.Helper()
	tr := steps(t, text)
	_, off := tr.Features[trace.PopFromBackoff]
	m := model.New(tr.Settings, trace.Features{trace.PopFromBackoff: !off}, traits)
	last := len(tr.Steps) - 1
	for _, step := range tr.Steps[:last] {
		m.Play(step)
	}
	m.Apply(tr.Steps[last])
	m.Advance(tr.Steps[last].Duration + model.Tick)
	return m
}

const (
	featureOff = "feature SchedulerPopFromBackoffQ=false;"
	parked     = "add a; pop; fail a fit;"
	twoMembers = "add-group g; add a group=g; add b group=g;"
)

// The model must be exactly as lenient as the contract: too strict raises false alarms, too loose misses faults.
func TestPlaces(t *testing.T) {
	for text, want := range map[string]string{
		"add a gates":                                                        "gated",
		"update a label":                                                     "active",
		"add a; gate a":                                                      "active",
		parked + "event quota":                                               "unschedulable",
		parked + "event node only=b":                                         "unschedulable",
		parked + "update a label":                                            "unschedulable",
		parked + "event node hint=error":                                     "backoff",
		parked + "advance 1500ms; event node":                                "active or backoff",
		parked + "advance 2s; event node":                                    "active",
		parked + "event node; advance 900ms":                                 "backoff",
		parked + "event node; advance 1500ms":                                "active or backoff",
		parked + "event node; advance 2s":                                    "active",
		parked + "advance 4m59s":                                             "unschedulable",
		parked + "advance 5m15s":                                             "active or unschedulable",
		parked + "advance 5m30s":                                             "active",
		parked + "gate a; advance 1h":                                        "gated",
		parked + "gate a; event node":                                        "gated",
		parked + "event node; gate a; activate a":                            "active or gated",
		featureOff + parked + "gate a; event node":                           "backoff",
		featureOff + parked + "event node; gate a; advance 2s":               "gated",
		"set max-backoff=0;" + parked + "event node":                         "active",
		"add a; pop; activate a; fail a fit":                                 "backoff",
		"add a; pop; event node; fail a pending=fit":                         "active",
		"add a; pop; fail a affinity pending=fit; update a label toleration": "active or backoff",
		"add b gates; add a; pop; advance 6m; fail a fit":                    "backoff or unschedulable",
		"add a; pop; delete a; add a; fail a fit":                            "active",
		"add a; pop; lag; delete a; fail a fit":                              "unschedulable",
		"add a; pop; lag; assume a n1; bind a":                               "assumed",
		"add a; pop; lag; assume a n1; bind a; catch-up":                     "bound",
		twoMembers + "gate b; add c group=g":                                 "gated",
		twoMembers + "pop; fail a fit":                                       "pending",
		twoMembers + "pop; done b; end-group g success; fail a error":        "active",
		"set initial-backoff=1m;" + twoMembers + "pop; fail a fit; fail b fit; end-group g rejected; advance 14s": "backoff",
		"set initial-backoff=1m;" + twoMembers + "pop; fail a fit; fail b fit; end-group g rejected; advance 16s": "active",
	} {
		if got := after(t, model.Traits{}, text).Pod("a").Places.String(); got != want {
			t.Errorf("%s: a may be %s, want %s", text, got, want)
		}
	}
}

func TestBlameIsOpenUntilSeen(t *testing.T) {
	m := after(t, model.Traits{}, "add a gates hold")
	hold := func() string { g := m.Gauges(); return g.Plugin(trace.HoldPlugin).String() }
	if got := hold(); got != "0 to 1" {
		t.Errorf("plugin.hold may be %s, want 0 to 1", got)
	}
	if m.See("a", trace.Gated, trace.QuotaPlugin.Set()) {
		t.Error("an open gate was accepted as the one to blame")
	}
	if !m.See("a", trace.Gated, trace.HoldPlugin.Set()) || hold() != "1" {
		t.Errorf("after hold took the blame, plugin.hold may be %s, want 1", hold())
	}
}

func TestPopped(t *testing.T) {
	const failedOnce = "add a; add b; pop; fail a fit; activate a; pop"
	for _, c := range []struct {
		traits   model.Traits
		text     string
		pod      string
		accepted bool
	}{
		{text: "add a; add b priority=1; pop", pod: "a"},
		{text: "add a; add b priority=1; pop", pod: "b", accepted: true},
		{text: "add a; update a label; pop", pod: "a"},
		{text: "add a; add b gates; pop", pod: "b"},
		{text: twoMembers + "pop", pod: "a"},
		{text: failedOnce, pod: "a"},
		{traits: model.Traits{TieBreak: model.ByCreation}, text: failedOnce, pod: "a", accepted: true},
		{traits: model.Traits{TieBreak: model.AnyOrder}, text: "add a; add b; pop", pod: "b", accepted: true},
	} {
		objection := after(t, c.traits, c.text).Popped([]model.Version{{Name: c.pod, Generation: 1}})
		if (objection == nil) != c.accepted {
			t.Errorf("%s: popping %s gave the objection %v", c.text, c.pod, objection)
		}
	}
}

func TestExplain(t *testing.T) {
	m := after(t, model.Traits{}, "add a; pop; event quota")
	history := model.History{Steps: steps(t, "event node; fail a fit").Steps}
	for place, possible := range map[trace.Place]bool{trace.Backoff: true, trace.Unschedulable: false, trace.Gone: false} {
		explained, exhaustive := m.Explain(history, func(m *model.Model) bool { return m.See("a", place, 0) })
		if (explained != nil) != possible || !exhaustive {
			t.Errorf("a in %s: explained %t, exhaustive %t", place, explained != nil, exhaustive)
		}
	}
	history.Steps = steps(t, strings.Repeat("event node;", 7)).Steps
	if _, exhaustive := m.Explain(history, func(*model.Model) bool { return true }); exhaustive {
		t.Error("seven steps have more orders than the bound, yet all were tried")
	}
}
