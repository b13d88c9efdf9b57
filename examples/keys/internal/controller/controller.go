// Package controller is an example of a controller that keeps its queue to itself, and calls a reconcile function.
package controller

import (
	"time"

	"example.com/keys/internal/queue"
)

// Controller calls a function for each key that it is given, and retries with backoff until the function succeeds.
type Controller struct {
	keys      *queue.Queue
	reconcile func(key string) error
}

// New returns a controller that does nothing until Run is called.
func New(reconcile func(key string) error, initialBackoff, maxBackoff time.Duration) *Controller {
	return &Controller{queue.New(initialBackoff, maxBackoff), reconcile}
}

// Enqueue asks for a key to be reconciled.
func (c *Controller) Enqueue(key string) { c.keys.Add(key) }

// Stop makes Run return.
func (c *Controller) Stop() { c.keys.Close() }

// Run reconciles keys until Stop is called. Several goroutines may run it.
func (c *Controller) Run() {
	for c.processNext() {
	}
}

func (c *Controller) processNext() bool {
	key, ok := c.keys.Next()
	switch {
	case !ok:
	case c.reconcile(key) != nil:
		c.keys.Retry(key)
	default:
		c.keys.Finish(key)
	}
	return ok
}
