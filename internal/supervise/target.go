// Package supervise runs a session on a target's worker processes.
package supervise

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/trace"
)

// lazyCollector suits a worker, whose live heap is a few megabytes and is otherwise collected all the time.
const lazyCollector = "GOGC=400"

// Target is a built target, with a session that has not begun.
type Target struct {
	// Name is one under which a replay finds the same test.
	Name    string
	Session *session.Session
	// Notes tell the user which of the test's options a search goes without.
	Notes []string
	// KnownDirs are the folders of known findings that the test names.
	KnownDirs []string

	binary  build.Binary
	options session.Options
	crew    *worker.Pool
	base    *Target
	// test is the test or fuzz function that calls the library.
	test    string
	scratch string
	cover   bool
}

// Open asks a binary what it can do, and checks the options against that. The target's workers end when ctx is done.
func Open(ctx context.Context, spec build.Spec, binary build.Binary, built build.Options, opts session.Options) (*Target, error) {
	// One thread hands over between goroutines fastest, and the same way every time.
	command := worker.Command{Path: binary.Path, Dir: binary.Dir, Scratch: built.Scratch, Env: []string{"GOMAXPROCS=1", lazyCollector}}
	if built.Race {
		command.Env = []string{"GOMAXPROCS=2", lazyCollector, worker.RaceEnv}
	}
	hello, ambiguous, err := discovery{command, spec, built.Fuzz}.choose(ctx)
	if err != nil {
		return nil, err
	}
	t := &Target{Name: spec.Name, KnownDirs: hello.Test.KnownDirs, binary: binary, test: hello.Test.Name, scratch: built.Scratch, cover: built.Cover}
	t.crew = worker.NewPool(ctx, command.With(only(t.test)), built.Cover)
	if ambiguous {
		t.Name += ":" + t.test
	}
	t.options, t.Notes = underFlags(hello.Test, opts)
	if binary.Dir == "" {
		t.Notes = nil // The test is not the user's.
	}
	if t.Session, err = session.New(hello.Info, t.options); err != nil || len(t.options.Scope.Features) == 0 && t.Session.RunOptions().Scheduler == "" {
		return t, err
	}
	// Only the target knows which of its feature gates depend on others, and which profiles it can run.
	client := t.Client()
	defer client.Close()
	_, err = client.Run(trace.Trace{Settings: trace.DefaultSettings(), Steps: []trace.Step{{Op: trace.Advance, Duration: time.Second}}}, t.Session.RunOptions())
	return t, err
}

// Client returns a runner with a worker of its own. The caller must close it.
func (t *Target) Client() *worker.Client { return t.crew.Client() }

// ErrInterrupted says that a run was stopped from outside.
var ErrInterrupted = worker.ErrInterrupted

// errKeepsDying ends a search whose verdict is settled, and which spends its time on starting workers.
var errKeepsDying = errors.New("stopped early, since the target keeps crashing")

// Report sums up the session, given what ended it early, if anything did. Every client must have been closed.
// The error is one that the user should see beside the report, which holds whatever was found before it.
func (t *Target) Report(cause error) (report.Report, error) {
	r := t.Session.Report(t.Name)
	err := t.workerErr()
	switch {
	case errors.Is(cause, ErrInterrupted):
		r.Reason = ErrInterrupted.Error()
	case errors.Is(cause, errKeepsDying):
		r.Reason = errKeepsDying.Error()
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
	r.Judge()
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
	if t.base != nil && t.base.crew.Err() != nil {
		return fmt.Errorf("the base: %w", t.base.crew.Err())
	}
	return t.crew.Err()
}

// failed reports whether the verdict is a failure, whatever else is found.
func (t *Target) failed() bool { return t.Session.Report(t.Name).Verdict == report.Fail }
