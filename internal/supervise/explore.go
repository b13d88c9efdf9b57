package supervise

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/worker"
)

// Plan says which traces a run generates, and when it stops.
type Plan struct {
	Seed uint64
	// Traces is the total over all shards. Zero means no limit, for both Traces and Time.
	Traces int
	Time   time.Duration
	Shard  report.Shard
	Jobs   int
	// Note prints a message for the user, such as that fuzzing has given way to random traces.
	Note func(text string)
}

// Asked returns how many of the plan's traces this shard has to run.
func (p Plan) Asked() int {
	round := p.Shard.Count * generate.BlockSize
	return p.Traces/round*generate.BlockSize + min(max(p.Traces%round-p.Shard.Index*generate.BlockSize, 0), generate.BlockSize)
}

const (
	// sliceTime is how long a worker runs traces before it reports back.
	sliceTime = 200 * time.Millisecond
	// maxLostTime is how much time a run may lose to crashed or hung workers, if it has already failed and has no time limit.
	maxLostTime = 30 * time.Second
	// shortHangTimeout is enough to recognize a hang that has already been reported.
	shortHangTimeout = 500 * time.Millisecond
)

// Explore replays the stored traces, and then runs random traces. Pass its error to [Target.Report].
func (t *Target) Explore(ctx context.Context, plan Plan) error {
	first := t.Workers()
	defer first.Close()
	if err := t.Session.Begin(ctx, first.Runner); err != nil {
		return err
	}
	return t.generate(ctx, plan, first)
}

// generate runs random traces in plan.Jobs parallel jobs. The first job reuses the given workers.
func (t *Target) generate(ctx context.Context, plan Plan, first Workers) error {
	e := &exploration{Target: t, plan: plan, deadline: time.Now().Add(plan.Time)}
	errs := make([]error, plan.Jobs)
	var jobs sync.WaitGroup
	for job := range plan.Jobs {
		jobs.Go(func() {
			w := first
			if job > 0 {
				w = t.Workers()
				defer w.Close()
			}
			if errs[job] = e.work(ctx, w); errs[job] != nil {
				e.ended.Store(true)
			}
		})
	}
	jobs.Wait()
	return cmp.Or(t.stopped(ctx), cmp.Or(errs...))
}

// exploration is the state that the jobs of one run share.
type exploration struct {
	*Target
	plan     Plan
	deadline time.Time
	// blocks counts the blocks of traces given to jobs. lost is the time, in nanoseconds, spent on workers that crashed or hung.
	blocks, lost atomic.Int64
	// ended is true once a job has returned an error. The other jobs still finish their current shrink.
	ended atomic.Bool
}

func (e *exploration) over(ctx context.Context) bool {
	return e.stopped(ctx) != nil || e.ended.Load() || e.plan.Time > 0 && time.Now().After(e.deadline)
}

// addLostTime counts time spent on a worker that crashed or hung. It ends the run only if the run has already failed.
func (e *exploration) addLostTime(d time.Duration) error {
	if time.Duration(e.lost.Add(int64(d))) > maxLostTime && e.plan.Time == 0 && e.failed() {
		return errKeepsCrashing
	}
	return nil
}

// work runs blocks of traces until the run ends. A block depends only on the seed and its number, so any job may run it.
func (e *exploration) work(ctx context.Context, w Workers) error {
	run := e.runSlice
	if w.base != nil {
		run = e.compareSlice
	}
	for !e.over(ctx) {
		block := e.plan.Shard.Index + e.plan.Shard.Count*int(e.blocks.Add(1)-1)
		slice := worker.TraceRange{Seed: e.plan.Seed, Block: block, To: generate.BlockSize, Scope: e.options.Scope, Time: sliceTime}
		if e.plan.Traces > 0 {
			if slice.To = min(slice.To, e.plan.Traces-block*generate.BlockSize); slice.To <= 0 {
				return nil
			}
		}
		for slice.From < slice.To && !e.over(ctx) {
			var err error
			slice.Seen = e.Session.Ignorable()
			if slice.From, err = run(ctx, w, slice); err != nil {
				return err
			}
		}
	}
	return nil
}

// runOptions shortens the hang timeout once a hang has been reported, since the same hang will recur many times.
func (e *exploration) runOptions(ignorable check.Filter) run.Options {
	opts := e.Session.RunOptions()
	if slices.ContainsFunc(ignorable, func(p check.Pattern) bool { return p.Covers(check.Hang.ID("stuck")) }) {
		opts.HangTimeout = shortHangTimeout
	}
	return opts
}

// runSlice has a worker run traces of a slice until it reports back, and returns the index of the next trace to run.
func (e *exploration) runSlice(ctx context.Context, w Workers, slice worker.TraceRange) (next int, err error) {
	client, opts := w.target, e.runOptions(slice.Seen)
	began, deaths := time.Now(), client.Deaths
	result, next, err := client.Explore(slice, opts)
	took := time.Since(began)
	e.Session.Count(&result.Tally)
	if err != nil {
		return next, err
	}
	if err := e.Session.Record(ctx, client, result.Violations); err != nil {
		return next, err
	}
	if client.Deaths > deaths {
		return next, e.addLostTime(took)
	}
	return next, nil
}
