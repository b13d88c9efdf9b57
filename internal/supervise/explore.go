package supervise

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/internal/report"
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
}

const (
	// sliceTime is how long a worker runs before it reports, which bounds the wait after Ctrl-C.
	sliceTime = 200 * time.Millisecond
	// deathBudget bounds the time that a run with no time limit loses to workers that crash or hang.
	deathBudget = 30 * time.Second

	interrupted = "interrupted"
	keepsDying  = "stopped early, since the target keeps crashing"
)

// Explore replays what is stored, and then runs generated traces. It returns why it fell short, if it did.
func (t *Target) Explore(ctx context.Context, plan Plan) (shortfall string, err error) {
	first := t.Client()
	defer first.Close()
	if err := t.Session.Begin(ctx, first); err != nil {
		return "", err
	}
	stopping, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	e := &exploration{Target: t, plan: plan}
	if plan.Time > 0 {
		e.deadline = time.Now().Add(plan.Time)
	}
	var jobs sync.WaitGroup
	for job := range plan.Jobs {
		jobs.Go(func() {
			client := first
			if job > 0 {
				client = t.Client()
				defer client.Close()
			}
			if err := e.work(stopping, client); err != nil {
				stop(err)
			}
		})
	}
	jobs.Wait()
	switch {
	case ctx.Err() != nil:
		return interrupted, nil
	case e.gaveUp():
		return keepsDying, nil
	default:
		return "", context.Cause(stopping)
	}
}

// exploration is what the jobs of one run share.
type exploration struct {
	*Target
	plan     Plan
	deadline time.Time
	// blocks counts those handed out, and lost the nanoseconds lost to dead workers.
	blocks, lost atomic.Int64
}

func (e *exploration) gaveUp() bool {
	return e.plan.Time == 0 && time.Duration(e.lost.Load()) > deathBudget
}

func (e *exploration) over(ctx context.Context) bool {
	return ctx.Err() != nil || e.gaveUp() || e.plan.Time > 0 && time.Now().After(e.deadline)
}

// work runs whole blocks. A block's traces depend only on the seed and its number, whoever runs it.
func (e *exploration) work(ctx context.Context, client *worker.Client) error {
	for !e.over(ctx) {
		block := e.plan.Shard.Index + e.plan.Shard.Count*int(e.blocks.Add(1)-1)
		slice := worker.Slice{Seed: e.plan.Seed, Block: block, To: generate.BlockSize, Scope: e.options.Scope, Time: sliceTime}
		if e.plan.Traces > 0 {
			if slice.To = min(slice.To, e.plan.Traces-block*generate.BlockSize); slice.To <= 0 {
				return nil
			}
		}
		for slice.From < slice.To && !e.over(ctx) {
			slice.Seen = e.Session.Settled()
			began, deaths := time.Now(), client.Deaths
			result, next, err := client.Explore(slice, e.Session.RunOptions())
			if err != nil {
				return err
			}
			if client.Deaths > deaths {
				e.lost.Add(int64(time.Since(began)))
			}
			e.Session.Count(&result.Tally)
			e.Session.Record(ctx, client, result.Violations)
			slice.From = next
		}
	}
	return nil
}
