package check_test

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/trace"
)

func facts(text string) check.Facts { return check.NewFacts(strings.Fields(text)) }

func TestPatternFits(t *testing.T) {
	gauge := check.Violation{ID: "gauge/pending:gated-low", Facts: facts("add delete last:delete@gated")}
	crash := check.Violation{ID: "crash/panic:in-call", Where: "Queue.Add", Line: "queue.go:12"}
	race := check.Violation{ID: "race/data:Queue.Add+Queue.List"}
	words := strings.Fields
	for _, c := range []struct {
		name      string
		pattern   check.Pattern
		violation check.Violation
		want      bool
	}{
		{"empty pattern", check.Pattern{}, gauge, true},
		{"one of the ids", check.Pattern{IDs: words("expect:unmet gauge/pending:gated-low")}, gauge, true},
		{"another symptom", check.Pattern{IDs: words("gauge/pending:gated-high")}, gauge, false},
		{"the rule", check.Pattern{IDs: words("gauge/pending")}, gauge, true},
		{"a part of the rule's name", check.Pattern{IDs: words("gauge")}, gauge, false},
		{"a function in the race", check.Pattern{IDs: words("race/data:*Queue.List")}, race, true},
		{"a function outside the race", check.Pattern{IDs: words("race/data:*Queue.Pop")}, race, false},
		{"the crash's function and line", check.Pattern{Where: "Queue.Add", Line: "queue.go:12"}, crash, true},
		{"another function", check.Pattern{Where: "Queue.Pop"}, crash, false},
		{"another line", check.Pattern{Where: "Queue.Add", Line: "queue.go:13"}, crash, false},
		{"all facts present", check.Pattern{Needs: words("add last:delete@gated")}, gauge, true},
		{"one fact missing", check.Pattern{Needs: words("add pop")}, gauge, false},
		{"one alternative present", check.Pattern{Needs: words("pop|delete")}, gauge, true},
		{"no alternative present", check.Pattern{Needs: words("pop|fail")}, gauge, false},
		{"a forbidden fact absent", check.Pattern{Needs: words("!pop")}, gauge, true},
		{"a forbidden fact present", check.Pattern{Needs: words("!add")}, gauge, false},
		{"shared with the base", check.Pattern{SharedOnly: true}, check.Violation{OnBase: check.Shared}, true},
		{"undecided on the base", check.Pattern{SharedOnly: true}, check.Violation{OnBase: check.Undecided}, true},
		{"not on the base", check.Pattern{SharedOnly: true}, check.Violation{OnBase: check.NotShared}, false},
	} {
		if got := c.pattern.Fits(&c.violation); got != c.want {
			t.Errorf("%s: got %t, want %t", c.name, got, c.want)
		}
	}
}

func TestPatternOfFitsLongerTracesOfTheSameBug(t *testing.T) {
	const id, shrunk = "gauge/pending:gated-low", "add add:hold delete last:delete@gated"
	pattern := check.PatternOf(&check.Violation{ID: id, Facts: facts(shrunk)}, trace.Features{trace.PopFromBackoff: false})
	for text, want := range map[string]bool{
		shrunk + " SchedulerPopFromBackoffQ=false":                                  true,
		"add add:gates pop delete last:delete@gated SchedulerPopFromBackoffQ=false": true,
		shrunk + " SchedulerPopFromBackoffQ=true":                                   false,
		"add delete last:delete@active SchedulerPopFromBackoffQ=false":              false,
	} {
		if got := pattern.Fits(&check.Violation{ID: id, Facts: facts(text)}); got != want {
			t.Errorf("%s: got %t, want %t", text, got, want)
		}
	}
	// A crash has no facts, so its pattern must not ask for a feature gate.
	crash := &check.Violation{ID: "crash/panic:in-call", Where: "Queue.Add"}
	pattern = check.PatternOf(crash, trace.Features{trace.PopFromBackoff: false})
	if !pattern.Fits(crash) || pattern.Fits(&check.Violation{ID: crash.ID, Where: "Queue.Pop"}) {
		t.Errorf("%+v must fit only a panic in Queue.Add", pattern)
	}
}

func TestFactsSignature(t *testing.T) {
	for _, c := range []struct {
		name, facts string
		features    trace.Features
		want        string
	}{
		{"types of step", "pop add and last:pop", nil, "add and last:pop pop"},
		{"options of built-in steps", "fail fail:error last:fail:error", nil, "fail"},
		{"options of custom steps", "do:pod do:pod:repels do:pod:repels=x last:do:pod", nil, "do:pod do:pod:repels last:do:pod"},
		{"places", "delete@active last:delete@gated @gated last:@gated", nil, "last:delete@gated"},
		{"moves", "active>in-flight last:active>in-flight", nil, ""},
		{"other values", "max-backoff=0 wrong=reading", nil, "max-backoff=0 wrong=reading"},
		{"feature gates", "GenericWorkload=true SchedulerPopFromBackoffQ=true", trace.Features{trace.GenericWorkload: true}, "GenericWorkload=true"},
	} {
		if got := strings.Join(facts(c.facts).Signature(c.features), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestFactsAnytime(t *testing.T) {
	all := facts("pop last:pop add pop")
	if got := all.Anytime(); !slices.Equal(got, check.Facts{"add", "pop"}) || !slices.Equal(all, check.Facts{"add", "last:pop", "pop"}) {
		t.Errorf("got %q from %q", got, all)
	}
}

func TestFilterMatch(t *testing.T) {
	const id = "membership/one-place:lost"
	triggeredBy := func(text, replacement string) check.Pattern {
		return check.Pattern{IDs: []string{id}, Trigger: &check.Trigger{Replace: regexp.MustCompile(text), With: replacement}}
	}
	// failsOn returns a target that loses a pod in every trace whose text matches an expression.
	failsOn := func(expression string) func(trace.Trace) (check.Result, error) {
		return func(tr trace.Trace) (result check.Result, _ error) {
			if regexp.MustCompile(expression).MatchString(tr.String()) {
				result.Violations = []check.Violation{{ID: id, Trace: tr}}
			}
			return result, nil
		}
	}
	skips := func(trace.Trace) (check.Result, error) { return check.Result{Skipped: "no gates"}, nil }
	breaks := func(trace.Trace) (check.Result, error) { return check.Result{}, errors.New("no worker") }
	hold, label := triggeredBy(" hold", ""), triggeredBy("label", "annotation")
	byID, otherID := check.Pattern{IDs: []string{id}}, check.Pattern{IDs: []string{"expect"}}
	for _, c := range []struct {
		name    string
		filter  check.Filter
		run     func(trace.Trace) (check.Result, error)
		want    int
		wantErr bool
	}{
		{"no pattern fits", check.Filter{otherID}, breaks, -1, false},
		{"a pattern without a trigger needs no run", check.Filter{hold, otherID, byID}, breaks, 2, false},
		{"the trigger is the cause", check.Filter{otherID, hold, label}, failsOn("hold"), 1, false},
		{"the trigger is not the cause", check.Filter{hold}, failsOn("add"), -1, false},
		{"the trigger is not in the trace", check.Filter{triggeredBy("delete", "done")}, breaks, -1, false},
		{"two known bugs in one trace", check.Filter{hold, label}, failsOn("hold|label"), 1, false},
		{"only the second of two triggers is the cause", check.Filter{hold, label}, failsOn("label"), 1, false},
		{"a known and a new bug in one trace", check.Filter{hold}, failsOn("hold|label"), -1, false},
		{"the changed trace is skipped", check.Filter{hold}, skips, -1, false},
		{"the run fails", check.Filter{hold}, breaks, -1, true},
		{"the replacement is not a trace", check.Filter{triggeredBy("add", "odd")}, failsOn("add"), -1, true},
	} {
		v := &check.Violation{ID: id, Trace: parse(t, "add a hold; update a label")}
		if got, err := c.filter.Match(v, c.run); (err != nil) != c.wantErr || err == nil && got != c.want {
			t.Errorf("%s: got %d, %v, want %d", c.name, got, err, c.want)
		}
	}
	if v := (&check.Violation{ID: id}); (check.Filter{hold, otherID}).Has(v) || !(check.Filter{hold, byID}).Has(v) {
		t.Error("Has must count only a pattern that fits and has no trigger")
	}
}

func TestRemoveTakesATriggerOutOfATrace(t *testing.T) {
	trigger := check.Trigger{Replace: regexp.MustCompile(` gates`)}
	for text, want := range map[string]bool{"add a gates": true, "add a": false} {
		tr, err := trace.Parse("test", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if tr, had, err := trigger.Remove(tr); err != nil || had != want || tr.Steps[0].String() != "add a" {
			t.Errorf("%s: got %s, %t and %v", text, tr, had, err)
		}
	}
}
