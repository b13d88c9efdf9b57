package run_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// toySystem binds every pod to the node n1, and records the calls that it and its rules get.
type toySystem struct {
	config target.Config
	pods   map[string]string
	calls  []string
	// misbehave is the word of the latest "misbehave" step.
	misbehave string
}

func (s *toySystem) called(name string) {
	s.calls = append(s.calls, name)
	if s.misbehave == "panic-in-"+name {
		panic(s.misbehave)
	}
}

func (s *toySystem) Do(name string, words []string) (applied bool, err error) {
	if name == "misbehave" {
		s.misbehave = words[0]
	}
	s.called("do")
	switch {
	case name == "pod":
		_, exists := s.pods[words[0]]
		s.pods[words[0]] = "on n1"
		s.config.Log("bound " + words[0])
		s.config.Log("bound " + words[0]) // A finding shows a repeated line only once.
		return !exists, nil
	case s.misbehave == "error":
		return false, errors.New("the API server is down")
	case s.misbehave == "leak":
		go func() { select {} }()
	}
	return true, nil
}

func (s *toySystem) Settle() (pods []target.PodState) {
	s.called("settle")
	for name := range s.pods {
		pods = append(pods, target.PodState{Name: name, Place: trace.Bound, Node: "n1"})
	}
	return pods
}

func (s *toySystem) Close() { s.called("close") }

type toyRule = target.Rule[*toySystem]

// toyCheck records its call under a name. It returns result once the pod c exists, and an empty Result before.
func toyCheck(name string, result target.Result) func(*toySystem) target.Result {
	return func(s *toySystem) target.Result {
		if s.called(name); s.pods["c"] == "" {
			return target.Result{}
		}
		return result
	}
}

// toyRules returns two rules that are checked after each step, and one that is checked at the end.
func toyRules(first, second, atEnd target.Result) []toyRule {
	return []toyRule{
		{RuleInfo: target.RuleInfo{Name: "toy/first"}, AfterStep: toyCheck("first", first)},
		{RuleInfo: target.RuleInfo{Name: "toy/second"}, AfterStep: toyCheck("second", second)},
		{RuleInfo: target.RuleInfo{Name: "toy/end"}, AtEnd: toyCheck("end", atEnd)},
	}
}

var (
	holds    = target.Result{}
	overfull = target.Result{Violation: &target.Violation{
		Symptom: []string{"too many", "pods"}, Plugin: "NodeResourcesFit", About: "c", Want: "unschedulable", Got: "on n1", Details: "n1 is full",
		Evidence: func() map[string]string { return map[string]string{"pod.yaml": "name: c"} },
	}}
)

// runSystem returns the result of a trace, and the calls that the trace's system got.
func runSystem(t *testing.T, rules []toyRule, text string, opts run.Options) (result check.Result, calls string) {
	t.Helper()
	var latest *toySystem
	result = runText(t, target.Target{
		Steps: []target.Step{{Form: "pod a|b|c|d"}, {Form: "misbehave error|leak|panic-in-do|panic-in-settle|panic-in-first|panic-in-end"}},
		System: &target.SystemSpec{Rules: target.Rules(rules...), New: func(config target.Config) (target.System, error) {
			latest = &toySystem{config: config, pods: map[string]string{}}
			return latest, nil
		}},
	}, text, opts)
	return result, strings.Join(latest.calls, " ")
}

func TestSystemRulesRunAfterEachStepAndOnceAtTheEnd(t *testing.T) {
	result, calls := runSystem(t, toyRules(holds, holds, holds), "do pod a; advance 1s; do pod c", run.Options{})
	if want := "do settle first second settle first second do settle first second end close"; calls != want {
		t.Errorf("got the calls %q, want %q", calls, want)
	}
	if len(result.Violations) > 0 || result.Tally.Steps != 3 || result.Tally.EndedEarly != 0 {
		t.Errorf("got the violations %q after %d steps", ids(result), result.Tally.Steps)
	}
}

func TestAdvanceMovesTheVirtualTimeOfASystem(t *testing.T) {
	var times []time.Time
	clock := toyRule{RuleInfo: target.RuleInfo{Name: "toy/clock"}, AfterStep: func(*toySystem) target.Result {
		times = append(times, time.Now())
		return holds
	}}
	runSystem(t, []toyRule{clock}, "do pod a; advance 1h", run.Options{})
	if len(times) != 2 || times[1].Sub(times[0]).Round(time.Second) != time.Hour {
		t.Errorf("the rule ran at %v", times)
	}
}

func TestASystemViolationEndsTheTrace(t *testing.T) {
	result, calls := runSystem(t, toyRules(overfull, overfull, overfull), "do pod a; do pod c; do pod d", run.Options{})
	if want := "do settle first second do settle first close"; calls != want {
		t.Errorf("got the calls %q, want %q", calls, want)
	}
	if got := ids(result); got != "toy/first:too-many.pods" {
		t.Fatalf("got %q", got)
	}
	v := result.Violations[0]
	if v.Plugin != "NodeResourcesFit" || v.Message() != "c: want unschedulable, got on n1" {
		t.Errorf("got the plugin %q and the message %q", v.Plugin, v.Message())
	}
	if want := "n1 is full\nthe target logged: bound c"; v.Details != want {
		t.Errorf("got the details %q, want %q", v.Details, want)
	}
	if got := fmt.Sprint(v.Trace.Steps); got != "[do pod a do pod c]" || !slices.Contains(v.Facts, "last:do:pod") {
		t.Errorf("got the trace %s with the facts %q", got, v.Facts)
	}
	if result.EndedAt != 2 || result.Tally.EndedEarly != 1 {
		t.Errorf("EndedAt is %d and EndedEarly is %d", result.EndedAt, result.Tally.EndedEarly)
	}
}

func TestEverySystemRuleCanReportAViolation(t *testing.T) {
	for _, c := range []struct {
		rules     []toyRule
		id, calls string
	}{
		{toyRules(overfull, holds, overfull), "toy/first:too-many.pods", "do settle first close"},
		{toyRules(holds, overfull, overfull), "toy/second:too-many.pods", "do settle first second close"},
		{toyRules(holds, holds, overfull), "toy/end:too-many.pods", "do settle first second end close"},
	} {
		if result, calls := runSystem(t, c.rules, "do pod c", run.Options{}); ids(result) != c.id || calls != c.calls {
			t.Errorf("got %q after the calls %q, want %q after %q", ids(result), calls, c.id, c.calls)
		}
	}
}

func TestSystemChecksAndNotesAreTallied(t *testing.T) {
	rules := toyRules(target.Result{Checks: 2, Notes: []string{"bound"}}, holds, target.Result{Checks: 5, Notes: []string{"kept", "kept"}})
	result, _ := runSystem(t, rules, "do pod c; do pod a; do pod b", run.Options{})
	for rule, want := range map[string]int{"toy/first": 6, "toy/second": 0, "toy/end": 5, "crash/panic": 1} {
		if got := result.Tally.Checks(rule); got != want {
			t.Errorf("%s has %d checks, want %d", rule, got, want)
		}
	}
	if diff := cmp.Diff(map[string]int{"bound": 3, "kept": 2}, result.Tally.Notes); diff != "" {
		t.Error(diff)
	}
}

func TestAnInconclusiveSystemRuleIsTalliedAndTheTraceContinues(t *testing.T) {
	result, _ := runSystem(t, toyRules(target.Result{Inconclusive: "no nodes"}, holds, holds), "do pod c; do pod a", run.Options{})
	if result.Tally.Unchecked != "no nodes" || result.Tally.Steps != 2 || len(result.Violations) > 0 {
		t.Errorf("got the reason %q and the violations %q after %d steps", result.Tally.Unchecked, ids(result), result.Tally.Steps)
	}
}

func TestASystemStepThatDoesNotApplyIsIdle(t *testing.T) {
	result, _ := runSystem(t, toyRules(holds, holds, holds), "do pod a; do pod a; advance 1s; do pod b; do pod b", run.Options{})
	if !slices.Equal(result.Idle, []int{1, 4}) {
		t.Errorf("the idle steps are %v", result.Idle)
	}
}

func TestSystemCrashesAreViolations(t *testing.T) {
	const step = "do settle first second "
	for word, c := range map[string]struct{ id, got, calls string }{
		"error":           {"crash/error:other", "the API server is down", "do close"},
		"panic-in-do":     {"crash/panic:in-call", "panic: panic-in-do", "do close"},
		"panic-in-settle": {"crash/panic:in-call", "panic: panic-in-settle", "do settle close"},
		"panic-in-first":  {"crash/panic:in-call", "panic: panic-in-first", "do settle first close"},
		"panic-in-end":    {"crash/panic:in-call", "panic: panic-in-end", step + step + "end close"},
		"leak":            {"crash/leak:goroutine", "goroutines left after Close", step + step + "end close"},
	} {
		result, calls := runSystem(t, toyRules(holds, holds, holds), "do misbehave "+word+"; do pod a", run.Options{})
		if ids(result) != c.id || result.Violations[0].Got != c.got || calls != c.calls {
			t.Errorf("%s: got %+v after the calls %q, want %+v", word, result.Violations, calls, c)
		}
	}
}

func TestSystemEvidenceAndFramesNeedDetail(t *testing.T) {
	rules, text := toyRules(overfull, holds, holds), "do pod a; do pod c"
	if result, _ := runSystem(t, rules, text, run.Options{}); result.Violations[0].Evidence != nil || result.Frames != nil {
		t.Errorf("without Detail, got the evidence %v and the frames %v", result.Violations[0].Evidence, result.Frames)
	}
	result, _ := runSystem(t, rules, text, run.Options{Detail: true})
	if got := result.Violations[0].Evidence; got["pod.yaml"] != "name: c" {
		t.Errorf("got the evidence %v", got)
	}
	a, c := check.Value{Name: "a", Model: "on n1", Real: "on n1"}, check.Value{Name: "c", Model: "unschedulable", Real: "on n1", Wrong: true}
	want := []check.Frame{
		{Steps: []string{"do pod a"}, Pods: []check.Value{a}},
		{Steps: []string{"do pod c"}, Pods: []check.Value{a, c}, Broke: []string{"toy/first:too-many.pods"}},
	}
	if diff := cmp.Diff(want, result.Frames); diff != "" {
		t.Error(diff)
	}
}

func TestASystemSkipsATraceWithStepsThatItLacks(t *testing.T) {
	for _, text := range []string{"do pod a; add b", "do pod a; pop", "do pod a; do node n1"} {
		// The only call is the Close of the system that run.New constructs.
		if result, calls := runSystem(t, toyRules(holds, holds, holds), text, run.Options{}); result.Skipped == "" || calls != "close" {
			t.Errorf("%s: Skipped is %q after the calls %q", text, result.Skipped, calls)
		}
	}
}

func TestNewExplainsASystemThatDoesNotStart(t *testing.T) {
	for want, start := range map[string]func(target.Config) (target.System, error){
		"New failed: no etcd":   func(target.Config) (target.System, error) { return nil, errors.New("no etcd") },
		"returned a nil system": func(target.Config) (target.System, error) { return nil, nil },
		"panic: not yet":        func(target.Config) (target.System, error) { panic("not yet") },
	} {
		if _, err := run.New(t, target.Target{System: &target.SystemSpec{New: start}}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAViolationAtTheEndIsTracedToItsStep(t *testing.T) {
	broken := target.Result{Violation: &target.Violation{Symptom: []string{"drift"}}}
	result, _ := runSystem(t, toyRules(holds, holds, broken), "do pod a; do pod c; do pod b; do pod a; do pod b", run.Options{})
	if v := result.Find("toy/end:drift"); v == nil || v.Trace.Len() != 2 || !v.Facts.Has("last:do:pod") || result.Tally.Steps != 5 {
		t.Errorf("want a trace that ends with the second of five steps, got %+v", result)
	}
}
