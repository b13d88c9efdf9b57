// Package supervise runs a session on a built target in worker processes, so that a crash or a hang is only a finding.
package supervise

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/trace"
)

// lazyCollector makes garbage collection less frequent. A worker's live heap is so small that it would otherwise be collected
// constantly.
const lazyCollector = "GOGC=400"

// Target is a built target, with a session that has not begun.
type Target struct {
	// Name is the target's name as conform replay needs it to find the same test.
	Name    string
	Session *session.Session
	// Notes tell the user which of the test's options conform ignores.
	Notes []string
	// KnownDirs are the folders that the test passes to props.KnownDir.
	KnownDirs []string

	binary  build.Binary
	options session.Options
	pool    *worker.Pool
	base    *Target
	// test is the test or fuzz function that calls the library.
	test    string
	scratch string
	cover   bool
}

// Open asks a built target for its capabilities, and checks the options against them. The target's workers end when ctx is done.
func Open(ctx context.Context, spec build.Spec, binary build.Binary, built build.Options, opts session.Options) (*Target, error) {
	// With one thread, goroutines switch fastest and in a repeatable order.
	command := worker.Command{Path: binary.Path, Dir: binary.Dir, Scratch: built.Scratch, Env: []string{"GOMAXPROCS=1", lazyCollector}}
	if built.Race {
		command.Env = []string{"GOMAXPROCS=2", lazyCollector, worker.RaceEnv}
	}
	if opts.Scope.Objects != "" {
		path := filepath.Join(built.Scratch, "objects.yaml")
		if err := os.WriteFile(path, []byte(opts.Scope.Objects), 0o644); err != nil {
			return nil, err
		}
		command.Env = append(command.Env, worker.ObjectsEnv+"="+path)
	}
	hello, ambiguous, err := discovery{command, spec, built.Fuzz}.choose(ctx)
	if err != nil {
		return nil, err
	}
	t := &Target{Name: spec.Name, KnownDirs: hello.Test.KnownDirs, binary: binary, test: hello.Test.Name, scratch: built.Scratch, cover: built.Cover}
	t.pool = worker.NewPool(ctx, command.With(runOnly(t.test)), built.Cover)
	if ambiguous {
		t.Name += ":" + t.test
	}
	t.options, t.Notes = mergeOptions(hello.Test, opts)
	if binary.Dir == "" {
		t.Notes = nil // The test is built in, so the user did not write its options.
	}
	if t.Session, err = session.New(hello.Info, t.options); err != nil || len(t.options.Scope.Features) == 0 && t.Session.RunOptions().Scheduler == "" {
		return t, err
	}
	// Run a trivial trace to catch bad flags early: only the target knows which feature gates and profiles it accepts.
	client := t.Client()
	defer client.Close()
	_, err = client.Run(trace.Trace{Settings: trace.DefaultSettings(), Steps: []trace.Step{{Op: trace.Advance, Duration: time.Second}}}, t.Session.RunOptions())
	return t, err
}

// Client returns a runner with a worker of its own. The caller must close it.
func (t *Target) Client() *worker.Client { return t.pool.Client() }

// ErrInterrupted means that a run was stopped from outside, as by Ctrl-C.
var ErrInterrupted = worker.ErrInterrupted

// errKeepsCrashing ends a run that has already failed, and that spends most of its time restarting workers.
var errKeepsCrashing = errors.New("stopped early, since the target keeps crashing")

// Report returns the session's report. cause is the error that ended the run early, or nil. Close every client first. The report
// is valid even if Report returns an error, which the caller should print beside it.
func (t *Target) Report(cause error) (report.Report, error) {
	r := t.Session.Report(t.Name)
	err := t.workerErr()
	switch {
	case errors.Is(cause, ErrInterrupted):
		r.Reason = ErrInterrupted.Error()
	case errors.Is(cause, errKeepsCrashing):
		r.Reason = errKeepsCrashing.Error()
	case cause != nil:
		err = cause
	}
	if t.cover {
		var coverErr error
		r.Coverage.Statements, coverErr = t.statements()
		err = errors.Join(err, coverErr)
	}
	if err != nil {
		r.Reason = "stopped by an error"
	}
	r.SetVerdict()
	return r, err
}

// stopped returns why a search cannot go on, or nil.
func (t *Target) stopped(ctx context.Context) error {
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	return t.workerErr()
}

func (t *Target) workerErr() error {
	if t.base != nil && t.base.pool.Err() != nil {
		return fmt.Errorf("the base: %w", t.base.pool.Err())
	}
	return t.pool.Err()
}

// failed reports whether the run has already failed, so that more traces cannot change the verdict.
func (t *Target) failed() bool { return t.Session.Report(t.Name).Verdict == report.Fail }
