// Package props checks a scheduling queue against the reference model, in a Go test:
//
//	func TestQueue(t *testing.T) {
//		props.Check(t, target.Target{New: newAdapter})
//	}
//
// Package target says what an adapter implements.
package props

import (
	"context"
	"flag"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/target"
)

// Check replays the corpus on a target and then runs random traces, as many as
// -rapid.checks says and from -rapid.seed if that is set. It goes on after a
// finding, and reports each bug once, as a shrunk trace. It stops in time to do
// so before the test's deadline. The checks of one process run one at a time.
//
// Under `conform run`, the test serves as a worker instead. The options hold
// unless a flag overrides them, but [AllFeatures], [Concurrent] and [Out] take their flags.
func Check(t *testing.T, tgt target.Target, options ...Option) {
	t.Helper()
	opts := worker.CollectOptions(t, options)
	worker.OneAtATime.Lock()
	defer worker.OneAtATime.Unlock()
	if worker.Wanted() {
		opts.Serve(t, tgt)
		return
	}
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	suite := opts.Open(t, tgt)
	seed, traces := plan()
	err := suite.Begin(ctx, suite.Runner)
	generator := generate.New(suite.Info(), opts.Scope)
	for i := 0; i < traces && err == nil && ctx.Err() == nil; i++ {
		err = suite.Try(ctx, suite.Runner, generator.Trace(generate.Seeded(seed, i)))
	}

	r := suite.Outcome(t)
	if r.Seed, r.TracesAsked = seed, traces; r.Traces == 0 && ctx.Err() != nil {
		r.Reason = "the test's deadline came before the first random trace; raise -timeout"
		r.Judge()
	}
	for _, bug := range r.Bugs() {
		if bug.Status == report.Known {
			t.Logf("known %s: %s", bug.ID, report.Plain(bug.Message))
		} else {
			t.Error("\n" + r.Describe(bug, testing.Verbose()))
		}
	}
	if err != nil {
		t.Error(err)
	} else if r.Verdict == report.Inconclusive {
		t.Error("no verdict: " + r.Reason)
	}
	r.Target, r.Coverage = t.Name(), report.Coverage{}
	t.Logf("\n%sTo repeat this run, give -rapid.seed=%d.", r.Summary(false), seed)
}

// plan reads rapid's flags. rapid's own loop cannot be stopped short of the deadline, and does not tell its seed unless it fails.
func plan() (seed uint64, traces int) {
	seed, _ = strconv.ParseUint(flag.Lookup("rapid.seed").Value.String(), 10, 64) // Package flag has checked both.
	traces, _ = strconv.Atoi(flag.Lookup("rapid.checks").Value.String())
	if seed == 0 {
		seed = 1 + rand.Uint64N(1e9)
	}
	if testing.Short() {
		traces /= 5 // As rapid does.
	}
	return seed, traces
}

// beforeDeadline returns a context that ends with a quarter of the test's time left, or a minute if that is less.
func beforeDeadline(t *testing.T) (context.Context, context.CancelFunc) {
	deadline, ok := t.Deadline()
	if !ok {
		return context.WithCancel(t.Context())
	}
	return context.WithDeadline(t.Context(), deadline.Add(-min(time.Until(deadline)/4, time.Minute)))
}
