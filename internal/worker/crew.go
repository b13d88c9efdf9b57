package worker

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

// ErrInterrupted says that the run was stopped before a worker had answered.
var ErrInterrupted = errors.New("interrupted")

// grace is how long workers may go on after an interrupt: enough to end a slice, or to describe a half-shrunk trace.
const grace = 500 * time.Millisecond

// Pool is what the workers of one target share. It is safe for concurrent use.
type Pool struct {
	command Command
	cover   bool
	// halted is done a grace after run is, and kills every worker.
	run, halted context.Context

	mu      sync.Mutex
	failure error
	// recurring holds the deaths that a trace has brought about twice.
	recurring map[signature]bool
}

// NewPool returns a crew that works until ctx is done. The command must select a single test.
// With cover set, workers leave coverage profiles named *.cover in its scratch folder.
func NewPool(ctx context.Context, command Command, cover bool) *Pool {
	halted, halt := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(grace, halt) })
	return &Pool{command: command, cover: cover, run: ctx, halted: halted, recurring: map[signature]bool{}}
}

// Client returns a runner with a worker of its own. The caller must close it.
func (c *Pool) Client() *Client { return &Client{crew: c} }

// Err returns the first error that should end the run. A shrinker passes over errors, so its caller has to ask.
func (c *Pool) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.failure
}

// fail notes an error, unless an interrupt explains it.
func (c *Pool) fail(err error) error {
	if c.run.Err() != nil {
		return ErrInterrupted
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failure = cmp.Or(c.failure, err)
	return err
}

func (c *Pool) recurs(death ending) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.recurring[death.signature()]
}

func (c *Pool) noteRecurring(death ending) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recurring[death.signature()] = true
}
