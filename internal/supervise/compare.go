package supervise

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
)

// CompareWith sets the target's base. Every trace then runs on both.
func (t *Target) CompareWith(base *Target) error {
	t.base = base
	return t.Session.CompareWith(base.Name, base.Session.Info(), base.options.Bugs)
}

// Workers holds the worker processes of one job: one for the target, and one for the base if there is a base.
type Workers struct {
	session.Runner
	target, base *worker.Client
}

// Workers returns the workers for one job. They start on first use, and the caller must close them.
func (t *Target) Workers() Workers {
	w := Workers{target: t.Client()}
	if w.Runner = w.target; t.base != nil {
		w.base = t.base.Client()
		w.Runner = session.Pair{Target: w.target, Base: w.base}
	}
	return w
}

// Close stops the worker processes.
func (w Workers) Close() {
	w.target.Close()
	if w.base != nil {
		w.base.Close()
	}
}

// compareSlice is runSlice for a run with a base.
func (e *exploration) compareSlice(ctx context.Context, w Workers, slice worker.TraceRange) (next int, err error) {
	// A batch of this size takes a fraction of a second, so the run can stop promptly.
	const batchSize = 25
	slice.To = min(slice.To, slice.From+batchSize)
	traces, err := w.target.Generate(slice)
	if err != nil {
		return 0, err
	}
	began, deaths := time.Now(), w.target.Deaths
	opts, batch := e.runOptions(slice.Seen), worker.TraceList{Traces: traces}
	opts.NoFacts = true
	onBase, _, err := w.base.RunAll(batch, opts)
	if err != nil {
		return 0, fmt.Errorf("the base: %w", err)
	}
	for i := range onBase {
		batch.Expected = append(batch.Expected, onBase[i].AllDigests())
	}
	opts.NoFacts, batch.Seen = false, slice.Seen
	results, tally, err := w.target.RunAll(batch, opts)
	if e.Session.Count(&tally); err != nil {
		return 0, err
	}
	took := time.Since(began)
	for i := range results {
		// An earlier trace in this batch may have made a violation ignorable, and then the base need not be checked for it.
		ignorable := e.Session.Ignorable()
		results[i].Violations = slices.DeleteFunc(results[i].Violations, func(v check.Violation) bool { return ignorable.Has(&v) })
		if err := w.Runner.(session.Pair).Compare(traces[i], opts, &results[i], &onBase[i]); err != nil {
			return 0, err
		}
		if err := e.Session.RecordResult(ctx, w.Runner, traces[i], results[i]); err != nil {
			return 0, err
		}
	}
	if w.target.Deaths > deaths {
		return slice.To, e.addLostTime(took)
	}
	return slice.To, nil
}
