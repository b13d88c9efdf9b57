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
//	-rapid.checks=N      run N random traces; the default is 100
//	-rapid.seed=N        repeat an earlier run; by default the seed is random, and is logged
//	-rapid.shrinktime=D  spend at most this long on shrinking one finding; the default is 30s
//	-rapid.failfile=F    run only the saved trace F
//	-rapid.nofailfile    save no findings
//	-rapid.v             log each random trace
//	-short               run a fifth as many random traces
//	-timeout=D           stop in time to report what has been found
//	-v                   print the summary, with the rules that were not checked, even if the test passes
//
// A failure prints the command that repeats it.
//
// Each trace runs on a new instance of the target, in virtual time, in its own [testing/synctest] bubble. So create every channel,
// timer and WaitGroup in the target's New, and do no real I/O.
package props

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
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
	flags := readRapidFlags()
	opts.ShrinkTime, opts.SavesNothing = flags.shrinkTime, flags.noFailFile || flags.failFile != ""
	suite := opts.Open(t, tgt)
	if flags.failFile != "" {
		err := replay(ctx, suite, flags.failFile)
		conclude(t, opts.Folder(), suite.Outcome(t), err)
		return
	}
	err := suite.Begin(ctx, suite.Runner)
	generator := generate.New(suite.Info(), opts.Scope)
	for i := 0; i < flags.traces && err == nil && ctx.Err() == nil; i++ {
		tr := generator.Trace(generate.Seeded(flags.seed, i))
		if flags.verbose {
			t.Logf("trace %d:\n%s", i+1, tr)
		}
		err = suite.Try(ctx, suite.Runner, tr)
	}
	r := suite.Outcome(t)
	if r.Seed, r.TracesAsked = flags.seed, flags.traces; r.Traces == 0 && ctx.Err() != nil {
		r.Reason = "the test ran out of time before the first random trace; raise -timeout"
		r.SetVerdict()
	}
	conclude(t, opts.Folder(), r, err)
	t.Log("to repeat this run: " + goTest(t, opts.Folder(), flags.repeatRun()...))
}

// replay runs one saved trace, and records its violations as they are.
func replay(ctx context.Context, suite *worker.LocalSession, path string) error {
	files, err := session.Load(path)
	if err != nil {
		return err
	}
	if err := suite.Prepare(ctx, suite.Runner); err != nil {
		return err
	}
	for _, file := range files {
		result, err := suite.Replay(ctx, suite.Runner, file)
		if err = cmp.Or(suite.CheckFile(file), err); err == nil {
			err = suite.RecordUnshrunk(suite.Runner, file, result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// conclude fails the test for each new bug, for an error, and for a run with no verdict. pkg is the folder of the test's package.
func conclude(t *testing.T, pkg string, r report.Report, err error) {
	t.Helper()
	for _, bug := range r.Bugs() {
		switch text := "\n" + r.Describe(bug, testing.Verbose()); {
		case bug.Status == report.Known:
			t.Logf("known %s: %s", bug.ID, report.Escape(bug.Message))
		case bug.File == "":
			t.Error(text)
		default:
			t.Error(strings.TrimRight(text, "\n") + "\n    or: " + goTest(t, pkg, "-rapid.failfile="+bug.File))
		}
	}
	if err != nil {
		t.Error(err)
	} else if r.Verdict == report.Inconclusive {
		t.Error("no verdict: " + r.Reason)
	}
	r.Target, r.Coverage = t.Name(), report.Coverage{}
	t.Log("\n" + r.Summary(false))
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
