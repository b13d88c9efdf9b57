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
	// Traces is the total over all shards. For it and for Time, zero is no limit.
	Traces int
	Time   time.Duration
	Shard  report.Shard
	Jobs   int
	// Note tells the user of a change of plan.
	Note func(text string)
}

// Asked returns how many of the plan's traces fall to its shard.
func (p Plan) Asked() int {
	round := p.Shard.Count * generate.BlockSize
	return p.Traces/round*generate.BlockSize + min(max(p.Traces%round-p.Shard.Index*generate.BlockSize, 0), generate.BlockSize)
}

const (
	// sliceTime is how long a worker runs before it reports.
	sliceTime = 200 * time.Millisecond
	// deathBudget bounds the time that a failed run with no time limit loses to workers that crash or hang.
	deathBudget = 30 * time.Second
	// briefPatience is enough to notice a hang once more.
	briefPatience = 500 * time.Millisecond
)

// Explore replays what is stored, and then runs generated traces. Its error is for [Target.Report].
func (t *Target) Explore(ctx context.Context, plan Plan) error {
	first := t.Workers()
	defer first.Close()
	if err := t.Session.Begin(ctx, first.Runner); err != nil {
		return err
	}
	return t.generate(ctx, plan, first)
}

// generate runs the plan's jobs, the first of them on workers that are given.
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

// exploration is what the jobs of one run share.
type exploration struct {
	*Target
	plan     Plan
	deadline time.Time
	// blocks counts those handed out, and lost the nanoseconds lost to dead workers.
	blocks, lost atomic.Int64
	// ended says that a job has met an error. The others still finish what they are shrinking.
	ended atomic.Bool
}

func (e *exploration) over(ctx context.Context) bool {
	return e.stopped(ctx) != nil || e.ended.Load() || e.plan.Time > 0 && time.Now().After(e.deadline)
}

// lose counts the time of a dead worker. It gives up only on a run that has its verdict.
func (e *exploration) lose(d time.Duration) error {
	if time.Duration(e.lost.Add(int64(d))) > deathBudget && e.plan.Time == 0 && e.failed() {
		return errKeepsDying
	}
	return nil
}

// work runs whole blocks. A block's traces depend only on the seed and its number, whoever runs it.
func (e *exploration) work(ctx context.Context, w Workers) error {
	run := e.runSlice
	if w.base != nil {
		run = e.compareSlice
	}
	for !e.over(ctx) {
		block := e.plan.Shard.Index + e.plan.Shard.Count*int(e.blocks.Add(1)-1)
		slice := worker.Slice{Seed: e.plan.Seed, Block: block, To: generate.BlockSize, Scope: e.options.Scope, Time: sliceTime}
		if e.plan.Traces > 0 {
			if slice.To = min(slice.To, e.plan.Traces-block*generate.BlockSize); slice.To <= 0 {
				return nil
			}
		}
		for slice.From < slice.To && !e.over(ctx) {
			var err error
			slice.Seen = e.Session.Settled()
			if slice.From, err = run(ctx, w, slice); err != nil {
				return err
			}
		}
	}
	return nil
}

// runOptions has less patience once a hang is settled, since that hang will come again and again.
func (e *exploration) runOptions(settled check.Filter) run.Options {
	opts := e.Session.RunOptions()
	if slices.ContainsFunc(settled, func(p check.Pattern) bool { return p.Covers(check.Hang.ID("stuck")) }) {
		opts.HangTimeout = briefPatience
	}
	return opts
}

// runSlice runs as much of a slice as a worker does at one go, and returns the index at which to go on.
func (e *exploration) runSlice(ctx context.Context, w Workers, slice worker.Slice) (next int, err error) {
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
		return next, e.lose(took)
	}
	return next, nil
}
