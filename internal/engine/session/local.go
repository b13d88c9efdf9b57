package session

import (
	"cmp"
	"errors"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/trace"
)

// ErrStuck says that an earlier trace left the target hung in this process.
var ErrStuck = errors.New("the target is stuck, so no more traces can run in this process; `conform run` can shrink the trace and go on")

// Local runs traces in this process.
type Local struct {
	T      *testing.T
	Driver *driver.Driver
	// Patience, if set, takes the place of the driver's default.
	Patience time.Duration
	stuck    bool
}

// Run implements [Runner].
func (l *Local) Run(t trace.Trace, opts driver.Options) (finding.Result, error) {
	if l.stuck {
		return finding.Result{}, ErrStuck
	}
	opts.Patience = cmp.Or(l.Patience, opts.Patience)
	result, err := l.Driver.Run(l.T, t, opts)
	l.stuck = result.Abandoned
	return result, err
}
