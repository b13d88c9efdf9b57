package ops

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
)

// This file plays all that surrounds a queue in a cluster: the API server
// that holds the pods, the plugins that the queue runs, and the scheduler that
// pops pods and ends their attempts. Each kind of step acts through it.

// Call is the queue's part of a step. The rest of the step is done by the time
// that its Call exists, so the calls of several steps can run at once.
type Call func() error

// Nothing is the call of a step that the queue is not told of.
func Nothing() error { return nil }

// ErrNoRoom is what the call of an assume returns if the target refuses the node.
var ErrNoRoom = errors.New("no room on the node")

// ErrIdle is what the call of one of the target's own steps returns if that does not apply.
var ErrIdle = errors.New("the step does not apply")

// ErrNoQueue says that the target's New failed, as it may on settings that it does not take.
var ErrNoQueue = errors.New("the target's New failed")

// Caller is one queue and its surroundings.
type Caller struct {
	Queue   target.Queue
	Cluster *Cluster
	Plugins *FakePlugins
	Popper  *Popper
	Given   Given
	Custom  capability.CustomSteps
	// Closed says that Queue has been closed, and Restarts how many came before it.
	Closed   bool
	Restarts int

	target target.Target
	config target.Config
	woken  []string
}

// Threads is what a caller needs from whoever runs it.
type Threads interface {
	// Go calls the target on a new goroutine.
	Go(call func())
	// Yield lets other goroutines run while steps run at once, and Racing reports whether they do.
	Yield()
	Racing() bool
}

// Extras are what only some traces have.
type Extras struct{ Namespaces, SecondProfile bool }

// NewCaller returns a caller with no queue yet. It adds the cast and the cluster to the configuration.
func NewCaller(tgt target.Target, config target.Config, extras Extras, threads Threads) *Caller {
	nameOf := namingOf(extras.Namespaces)
	c := &Caller{Cluster: newCluster(nameOf), Plugins: newPlugins(threads.Yield, nameOf), target: tgt}
	c.Given.shared = tgt.Traits.Keys != nil
	c.Popper = &Popper{threads: threads, cluster: c.Cluster, wholeGroups: tgt.Traits.WholeGroups}
	first := c.Plugins.profile(v1.DefaultSchedulerName, tgt.Traits)
	config.Plugins, config.Sign, config.Publish = first.Plugins, first.Sign, c.Cluster.publish
	if extras.SecondProfile {
		config.SecondProfile = ptr.To(c.Plugins.profile(SecondProfile, tgt.Traits))
	}
	config.Lookup, config.Pods = c.Cluster.cache.lookup, c.Cluster.cache.list
	config.Yield = threads.Yield
	if keys := tgt.Traits.Keys; keys != nil && keys.SweptTimers {
		// A sweep that wakes a pop before all its keys are in shows only if that pop gets to run.
		config.Yield = func() { threads.Yield(); runtime.Gosched() }
	}
	config.Clock = yieldingClock{yield: config.Yield}
	config.Wake = func(pod string) {
		if !threads.Racing() {
			c.woken = append(c.woken, pod)
		}
	}
	c.config = config
	return c
}

// TakeWoken returns the pods that the adapter has said must wake since the last call.
func (c *Caller) TakeWoken() (pods []string) {
	pods, c.woken = c.woken, nil
	return pods
}

// Open constructs the queue.
func (c *Caller) Open() error {
	q, err := c.target.New(c.config)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoQueue, err)
	}
	if v := reflect.ValueOf(q); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return errors.New("the target's New returned a nil queue and no error; return your adapter")
	}
	c.Queue, c.Closed = q, false
	return nil
}

// Close returns the call that closes the queue, unless it is closed or was never constructed.
func (c *Caller) Close() Call {
	if c.Queue == nil || c.Closed {
		return Nothing
	}
	c.Closed = true
	return func() error { c.Queue.Close(); return nil }
}

// Restart replaces the queue with a new one, and tells it of every group and pod.
func (c *Caller) Restart() error {
	c.Restarts++
	c.Popper.attempts, c.Popper.EndGroup, c.Popper.Pops = nil, nil, 0
	if scheduler, ok := c.Queue.(target.Scheduler); ok {
		c.Popper.running = nil
		return scheduler.Restart()
	}
	c.Closed = true
	c.Queue.Close()
	synctest.Wait()
	if c.Popper.Blocked() {
		return nil // The trace ends here, with a pop that Close did not release.
	}
	c.Popper.running = nil
	clear(c.Plugins.Answers.counts[:])
	if err := c.Open(); err != nil {
		return err
	}
	var errs []error
	for _, group := range c.Cluster.Groups.sorted() {
		errs = append(errs, c.AddGroup(group))
	}
	for _, pod := range c.Cluster.schedulable() {
		errs = append(errs, c.Queue.Add(c.Given.Copy(pod)))
	}
	return errors.Join(errs...)
}
