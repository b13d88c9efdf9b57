package catalogue_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/catalogue"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/trace"
)

func TestEveryBugIsCompleteAndValid(t *testing.T) {
	var names []string
	for _, page := range catalogue.Pages() {
		for _, e := range page.Bugs {
			graded := slices.Contains([]check.Severity{check.High, check.Medium, check.Low}, e.Severity)
			if slices.Contains(names, e.Name) || e.Title == "" || !graded || len(e.In) == 0 || len(e.Traces) == 0 || len(e.Matches) == 0 {
				t.Fatalf("%s is listed twice, or lacks a required field", e.Name)
			}
			names = append(names, e.Name)
			first := e.In[0] + ".0"
			for patch := 1; slices.Contains(e.NotIn, first); patch++ {
				if e.Affects(first) {
					t.Errorf("%s affects a release of its notIn", e.Name)
				}
				first = fmt.Sprint(e.In[0], ".", patch)
			}
			bugs := catalogue.For(page.TargetsOf(e)[0], first)
			i := slices.IndexFunc(bugs, func(bug check.Bug) bool { return bug.Name == e.Name })
			if i < 0 {
				t.Fatalf("For does not return %s for the first release that has it", e.Name)
			}
			for _, p := range bugs[i].Patterns {
				checkPattern(t, bugs[i], p)
			}
		}
	}
}

func checkPattern(t *testing.T, bug check.Bug, p check.Pattern) {
	rules := check.All(build.SystemRules()...)
	for _, id := range p.IDs {
		if rule := rules.Of(id); rule == nil || rule.Name != id && rules.ValidID(id) != nil {
			t.Errorf("%s: no finding has the id %s", bug.Name, id)
		}
	}
	located := p.Where != "" || len(p.IDs) > 0 && strings.HasPrefix(p.IDs[0], "race/data:")
	if !located && len(p.Needs) == 0 && p.Trigger == nil {
		t.Errorf("%s matches %s by id alone", bug.Name, p.IDs)
	}
	if p.Trigger == nil {
		return
	}
	traces := bug.Traces
	for _, tr := range corpus.All() {
		traces = append(traces, tr)
	}
	for _, tr := range traces {
		if _, err := trace.Parse(bug.Name, []byte(p.Trigger.Replace.ReplaceAllString(tr.String(), p.Trigger.With))); err != nil {
			t.Errorf("replacing the trigger gives an invalid trace: %v", err)
		}
	}
}

func TestWhichReleasesHaveABug(t *testing.T) {
	fixed := catalogue.Entry{In: []string{"v1.34", "v1.37"}, FixedIn: "v1.37.3"}
	open := catalogue.Entry{In: []string{"v1.37", "v1.38"}}
	for version, want := range map[string][2]bool{
		"v1.34.9": {true, false}, "v1.35.0": {false, false}, "v1.37.2": {true, true}, "v1.37.3": {false, true},
		"v1.38.0-rc.0": {false, true}, "v1.40.1": {false, true}, "": {false, false},
	} {
		if got := [2]bool{fixed.Affects(version), open.Affects(version)}; got != want {
			t.Errorf("%q: got %v, want %v", version, got, want)
		}
	}
}
