package session

import (
	"cmp"
	"errors"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

// ErrStuck means that an earlier trace left the target hanging in this process.
var ErrStuck = errors.New("the target is stuck, so no more traces can run in this process; `conform run` can shrink the trace and go on")

// Local is a [Runner] that runs traces in this process.
type Local struct {
	T      *testing.T
	Runner *run.Runner
	// HangTimeout, if set, overrides the hang timeout in the options of every run.
	HangTimeout time.Duration
	stuck       bool
}

// Run implements [Runner].
func (l *Local) Run(t trace.Trace, opts run.Options) (check.Result, error) {
	if l.stuck {
		return check.Result{}, ErrStuck
	}
	opts.HangTimeout = cmp.Or(l.HangTimeout, opts.HangTimeout)
	result, err := l.Runner.Run(l.T, t, opts)
	l.stuck = result.Abandoned
	return result, err
}
