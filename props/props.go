// Package props checks a scheduling queue or a whole scheduler from a Go test:
//
//	func TestQueue(t *testing.T) {
//		props.Check(t, target.Target{New: newAdapter})
//	}
//
// Package target describes the adapter that you write. [Check] runs traces on it and checks every step: a queue against the
// reference model, and a whole system against the system's own rules. Package fuzz does the same with Go's fuzzer, and takes the
// same options. [Traces] generates traces for your own property tests.
//
// These flags of `go test` control a check:
//
//	-rapid.checks=N  run N random traces; the default is 100
//	-rapid.seed=N    repeat an earlier run; by default the seed is random, and is logged
//	-short           run a fifth as many random traces
//	-v               print the summary, with the rules that were not checked, even if the test passes
//
// Each trace runs on a new instance of the target, in virtual time, in its own [testing/synctest] bubble. So create every channel,
// timer and WaitGroup in the target's New, and do no real I/O.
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

// Check replays the known findings and the corpus on tgt, and then runs random traces. It continues after a violation, and fails
// the test once for each bug, with a shrunk trace that it also saves in the [Out] folder. A finding that [Known] or [KnownDir]
// accepts is only logged. The test also fails if the verdict is inconclusive.
//
// Check stops early enough to report before the test's deadline. Calls of Check in one process run one at a time, even from
// parallel tests. A panic on a background goroutine of the target ends `go test`, and a hang ends the check.
//
// `conform run ./your/package` survives both, by running the same test as a worker process. The options then still apply, unless a
// flag overrides them. The exceptions are [AllFeatures], [Concurrent] and [Out], for which only the flags count.
func Check(t *testing.T, tgt target.Target, options ...Option) {
	t.Helper()
	opts := worker.CollectOptions(t, options)
	worker.OneAtATime.Lock()
	defer worker.OneAtATime.Unlock()
	if worker.IsWorker() {
		opts.Serve(t, tgt)
		return
	}
	ctx, cancel := beforeDeadline(t)
	defer cancel()
	suite := opts.Open(t, tgt)
	seed, traces := seedAndCount()
	err := suite.Begin(ctx, suite.Runner)
	generator := generate.New(suite.Info(), opts.Scope)
	for i := 0; i < traces && err == nil && ctx.Err() == nil; i++ {
		err = suite.Try(ctx, suite.Runner, generator.Trace(generate.Seeded(seed, i)))
	}

	r := suite.Outcome(t)
	if r.Seed, r.TracesAsked = seed, traces; r.Traces == 0 && ctx.Err() != nil {
		r.Reason = "the test ran out of time before the first random trace; raise -timeout"
		r.SetVerdict()
	}
	for _, bug := range r.Bugs() {
		if bug.Status == report.Known {
			t.Logf("known %s: %s", bug.ID, report.Escape(bug.Message))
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

// seedAndCount reads rapid's flags. Check has its own loop, because rapid.Check cannot stop before the test's deadline and logs its
// seed only on failure.
func seedAndCount() (seed uint64, traces int) {
	seed, _ = strconv.ParseUint(flag.Lookup("rapid.seed").Value.String(), 10, 64) // Package flag has validated both values.
	traces, _ = strconv.Atoi(flag.Lookup("rapid.checks").Value.String())
	if seed == 0 {
		seed = 1 + rand.Uint64N(1e9)
	}
	if testing.Short() {
		traces /= 5 // As rapid does.
	}
	return seed, traces
}

// beforeDeadline returns a context that ends a minute before the test's deadline, or with a quarter of the time left if that is
// later.
func beforeDeadline(t *testing.T) (context.Context, context.CancelFunc) {
	deadline, ok := t.Deadline()
	if !ok {
		return context.WithCancel(t.Context())
	}
	return context.WithDeadline(t.Context(), deadline.Add(-min(time.Until(deadline)/4, time.Minute)))
}
