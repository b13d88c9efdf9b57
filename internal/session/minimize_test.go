package session_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

// failsShort returns an error for every trace of two steps.
type failsShort struct {
	session.Runner
	err error
}

func (r failsShort) Run(t trace.Trace, opts run.Options) (check.Result, error) {
	if t.Len() == 2 {
		return check.Result{}, r.err
	}
	return r.Runner.Run(t, opts)
}

func TestAnErrorWhileShrinkingIsReturnedAndTheFindingKept(t *testing.T) {
	misuse := errors.New("the adapter is wrong")
	for given, want := range map[error]error{misuse: misuse, fmt.Errorf("%w: no such setting", run.ErrNoQueue): nil} {
		s, try := start(t, faulty.Target(faulty.Gauge), session.Options{}, func(r session.Runner) session.Runner { return failsShort{r, given} })
		err := try("add b; add a gates; event node; delete a")
		if findings := s.Report("t").Findings; !errors.Is(err, want) || len(findings) != 1 || findings[0].ID != gaugeID {
			t.Errorf("on %v: got %v and %v", given, err, findings)
		}
	}
}

// dropsPods ignores every Add.
type dropsPods struct{ faulty.Correct }

func (dropsPods) Add(*v1.Pod) error { return nil }

func TestShrinkingKeepsALaterStepThatCreatesTheSecondProfile(t *testing.T) {
	tgt := impl.Target()
	tgt.Traits = target.Traits{Profiles: true}
	tgt.New = func(cfg target.Config) (target.Queue, error) {
		q, err := impl.Target().New(cfg)
		if err != nil || cfg.SecondProfile == nil {
			return struct{ faulty.Correct }{q.(faulty.Correct)}, err
		}
		return dropsPods{q.(faulty.Correct)}, nil
	}
	s, try := start(t, tgt, session.Options{}, nil)
	if err := try("event node; add b; event node; add c second-profile; pop"); err != nil {
		t.Fatal(err)
	}
	r := s.Report("t")
	if len(r.Findings) != 1 || !strings.HasSuffix(r.Findings[0].Trace, "\n\nadd a second-profile\n") || r.Findings[0].Reproduces != "" {
		t.Error(r.Text(false))
	}
}

// racesAfterAnEvent reports a race in a concurrent trace that has an event or, with NoReordering, in any concurrent trace.
type racesAfterAnEvent struct{}

func (racesAfterAnEvent) Run(t trace.Trace, opts run.Options) (check.Result, error) {
	if !t.Concurrent() || !opts.NoReordering && !strings.Contains(t.String(), "event node") {
		return check.Result{}, nil
	}
	t.Features = trace.Features{}
	return check.Result{Violations: []check.Violation{{ID: "race/outcome:gauges", Trace: t}}}, nil
}

func TestShrinkingKeepsAStepThatIsNeededOnlyWithReordering(t *testing.T) {
	s, try := start(t, impl.Target(), session.Options{}, func(session.Runner) session.Runner { return racesAfterAnEvent{} })
	if err := try("add c; event node; add d; add a; and add b"); err != nil {
		t.Fatal(err)
	}
	if r := s.Report("t"); len(r.Findings) != 1 || r.Findings[0].Steps != 3 || !strings.Contains(r.Findings[0].Trace, "event node") {
		t.Error(r.Text(false))
	}
}

func TestShrinkingKeepsTheRunsSettingsAndFeatureGates(t *testing.T) {
	scope := capability.Scope{Settings: map[string]string{"max-unschedulable": "1m"}, Features: trace.Features{trace.PopFromBackoff: false}}
	r := search(t, with(miscount, nil), session.Options{Scope: scope}, 1)
	for _, f := range r.Findings {
		if !strings.Contains(f.Trace, "max-unschedulable=1m\nfeature SchedulerPopFromBackoffQ=false\n") {
			t.Error(f.Trace)
		}
	}
	if len(r.Findings) == 0 {
		t.Error("no finding")
	}
}

// scripted reports a violation in its first few runs, whatever the trace. As after a worker's crash, the trace has no feature gates.
type scripted struct {
	id   string
	runs *int
}

func (s scripted) Run(t trace.Trace, _ run.Options) (check.Result, error) {
	tally := check.Tally{Traces: 1, Checked: map[string]int{"order/pop": 1}}
	if *s.runs--; *s.runs < 0 {
		return check.Result{Tally: tally}, nil
	}
	return check.Result{Violations: []check.Violation{{ID: s.id, Trace: t, Where: "Queue.Add"}}, Tally: tally}, nil
}

func TestAViolationFailsTheRunOnlyIfItRecurs(t *testing.T) {
	const always = 1_000_000
	for _, c := range []struct {
		id       string
		runs     int
		want     report.Verdict
		findings int
	}{
		{"crash/hang:stuck", 1, report.Pass, 0},
		{"crash/hang:stuck", always, report.Fail, 1},
		{"crash/panic:in-call", 1, report.Inconclusive, 1},
		{"crash/panic:in-background", always, report.Fail, 1},
	} {
		s, try := start(t, impl.Target(), session.Options{}, func(session.Runner) session.Runner { return scripted{c.id, &c.runs} })
		if err := try("add a; add b"); err != nil {
			t.Fatal(err)
		}
		if r := s.Report("t"); r.Verdict != c.want || len(r.Findings) != c.findings || len(r.Findings)+len(r.Notes) != 1 {
			t.Errorf("%s:\n%s", c.id, r.Text(false))
		}
	}
}

func TestTheWatcherGetsAFindingBeforeAndAfterShrinking(t *testing.T) {
	s, try := start(t, with(miscount, nil), session.Options{}, nil)
	var steps []int
	s.Watch(func(findings []report.Finding) { steps = append(steps, findings[0].Steps) })
	if err := try("add b; add a gates; event node; delete a"); err != nil || !slices.Equal(steps, []int{4, 2}) {
		t.Error(err, steps)
	}
}
