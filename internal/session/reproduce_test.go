package session

import (
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

// alwaysFails reports a violation with its own text as the id.
type alwaysFails string

func (id alwaysFails) Run(t trace.Trace, _ run.Options) (check.Result, error) {
	return check.Result{Violations: []check.Violation{{ID: string(id), Trace: t}}}, nil
}

// Matching a bug of the catalogue runs traces, which stops working when the run's time is up.
func TestShrinkingSurvivesABugThatStopsMatching(t *testing.T) {
	const id = "order/pop:out-of-turn"
	long, err := trace.Parse("long", []byte("add a\nadd b"))
	if err != nil {
		t.Fatal(err)
	}
	asked := 0
	rep := reproducer{runner: alwaysFails(id), id: id, tries: 1, sameBug: func(*check.Violation) bool {
		asked++
		return asked == 1
	}}
	if shrunk := rep.shrink(t.Context(), check.Violation{ID: id, Trace: long}, capability.Info{}); shrunk.Len() != 1 {
		t.Errorf("want the first candidate, which has one step, got\n%s", shrunk)
	}
}
