package session_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/selfcheck/faulty"
	"github.com/queueconform/queueconform/trace"
)

// failsShort fails on every trace of two steps.
type failsShort struct {
	session.Runner
	err error
}

func (r failsShort) Run(t trace.Trace, opts driver.Options) (finding.Result, error) {
	if t.Len() == 2 {
		return finding.Result{}, r.err
	}
	return r.Runner.Run(t, opts)
}

func TestAnErrorWhileShrinkingIsReturnedAndTheFindingKept(t *testing.T) {
	misuse := errors.New("the adapter is wrong")
	for given, want := range map[error]error{misuse: misuse, fmt.Errorf("%w: no such setting", driver.ErrNoQueue): nil} {
		s, try := start(t, faulty.Target(faulty.Gauge), session.Options{}, func(r session.Runner) session.Runner { return failsShort{r, given} })
		err := try("add b; add a gates; event node; delete a")
		if findings := s.Report("t").Findings; !errors.Is(err, want) || len(findings) != 1 || findings[0].ID != gaugeID {
			t.Errorf("on %v: got %v and %v", given, err, findings)
		}
	}
}

// racesAfterAnEvent finds a race in every concurrent trace with an event, and in haste in any concurrent trace.
type racesAfterAnEvent struct{}

func (racesAfterAnEvent) Run(t trace.Trace, opts driver.Options) (finding.Result, error) {
	if !t.Concurrent() || !opts.Hasty && !strings.Contains(t.String(), "event node") {
		return finding.Result{}, nil
	}
	t.Features = trace.Features{}
	return finding.Result{Violations: []finding.Violation{{ID: "race/outcome:gauges", Trace: t}}}, nil
}

func TestAStepThatOnlyACarefulRunNeedsIsKept(t *testing.T) {
	s, try := start(t, impl.Target(), session.Options{}, func(session.Runner) session.Runner { return racesAfterAnEvent{} })
	if err := try("add c; event node; add d; add a; and add b"); err != nil {
		t.Fatal(err)
	}
	if r := s.Report("t"); len(r.Findings) != 1 || r.Findings[0].Steps != 3 || !strings.Contains(r.Findings[0].Trace, "event node") {
		t.Error(r.Text(false))
	}
}
