package worker

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

// ErrInterrupted means that the run was interrupted before a worker had answered.
var ErrInterrupted = errors.New("interrupted")

// grace is how long workers may run after an interrupt: enough to finish a request, or to describe a half-shrunk trace.
const grace = 500 * time.Millisecond

// Pool starts the workers of one target, and holds the state that they share. It is safe for concurrent use.
type Pool struct {
	command Command
	cover   bool
	// run is done when the run is interrupted. halted is done after the grace period that follows, and kills every worker.
	run, halted context.Context

	mu      sync.Mutex
	failure error
	// recurring holds the crashes that a trace has reproduced. They need not be confirmed again.
	recurring map[signature]bool
}

// NewPool returns a pool whose workers run until ctx is done. The command must select a single test. If cover is true, the workers
// write coverage profiles named *.cover to the command's scratch folder.
func NewPool(ctx context.Context, command Command, cover bool) *Pool {
	halted, halt := context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(grace, halt) })
	return &Pool{command: command, cover: cover, run: ctx, halted: halted, recurring: map[signature]bool{}}
}

// Client returns a new client, which starts its own worker on first use. The caller must close it.
func (p *Pool) Client() *Client { return &Client{pool: p} }

// Err returns the first error that should end the run. The shrinker ignores errors, so call Err after shrinking.
func (p *Pool) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failure
}

// fail records err for Err and returns it. After an interrupt, which is the likely cause of err, it returns ErrInterrupted instead.
func (p *Pool) fail(err error) error {
	if p.run.Err() != nil {
		return ErrInterrupted
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failure = cmp.Or(p.failure, err)
	return err
}

func (p *Pool) recurs(death exit) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.recurring[death.signature()]
}

func (p *Pool) noteRecurring(death exit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recurring[death.signature()] = true
}
