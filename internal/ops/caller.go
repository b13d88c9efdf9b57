package ops

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
)

// Call is the part of a step that calls the queue. The step has already changed the fake cluster, so Calls can run concurrently.
type Call func() error

// noCall is the Call of a step that the queue is not told about.
func noCall() error { return nil }

// ErrNoRoom is returned by the Call of an assume step if the target refuses the node.
var ErrNoRoom = errors.New("no room on the node")

// ErrIdle is returned by the Call of a custom step that does not apply.
var ErrIdle = errors.New("the step does not apply")

// ErrNoQueue means that the target's New failed, for example because the target does not accept the trace's settings.
var ErrNoQueue = errors.New("the target's New failed")

// Caller holds one queue and fakes what surrounds it in a cluster: the API server, the plugins and the scheduling loop.
type Caller struct {
	Queue   target.Queue
	Cluster *Cluster
	Plugins *FakePlugins
	Popper  *Popper
	Given   PodCopies
	Custom  capability.CustomSteps
	// Closed is true once Queue has been closed. Restarts counts the restart steps so far.
	Closed   bool
	Restarts int

	target target.Target
	config target.Config
	woken  []string
}

// Threads runs the goroutines on which a [Caller] calls the target.
type Threads interface {
	// Go calls the target on a new goroutine.
	Go(call func())
	// Yield lets other goroutines run during a batch. Racing reports whether a batch is running.
	Yield()
	Racing() bool
}

// Extras says whether a trace uses a second namespace, and a second scheduler profile.
type Extras struct{ Namespaces, SecondProfile bool }

// NewCaller connects config to the fake plugins and the fake cluster. Call [Caller.Open] to construct the queue.
func NewCaller(tgt target.Target, config target.Config, extras Extras, threads Threads) *Caller {
	nameOf := namingOf(extras.Namespaces)
	c := &Caller{Cluster: newCluster(nameOf), Plugins: newPlugins(threads.Yield, nameOf), target: tgt}
	c.Given.shared = tgt.Traits.Keys != nil
	c.Popper = &Popper{threads: threads, cluster: c.Cluster, wholeGroups: tgt.Traits.WholeGroups, groupsEndInOneCall: tgt.Traits.GroupsEndInOneCall}
	first := c.Plugins.profile(v1.DefaultSchedulerName, tgt.Traits)
	config.Plugins, config.Sign, config.Publish = first.Plugins, first.Sign, c.Cluster.publish
	if extras.SecondProfile {
		second := c.Plugins.profile(SecondProfile, tgt.Traits)
		config.SecondProfile = &second
	}
	config.Lookup, config.Pods = c.Cluster.cache.lookup, c.Cluster.cache.list
	config.Yield = threads.Yield
	if keys := tgt.Traits.Keys; keys != nil && keys.SweptTimers {
		// Let a waiting pop run in mid-sweep, to catch a queue that signals it before all the due keys are in place.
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

// TakeWoken returns the pods that the adapter has passed to Config.Wake since TakeWoken was last called.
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

// Close returns the call that closes the queue. The call does nothing if the queue is closed or was never constructed.
func (c *Caller) Close() Call {
	if c.Queue == nil || c.Closed {
		return noCall
	}
	c.Closed = true
	return func() error { c.Queue.Close(); return nil }
}

// restart replaces the queue with a new instance, and adds every existing group and pod to it.
func (c *Caller) restart() error {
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
		return nil // Close did not release the pop. The trace ends here, and liveness/close reports the bug.
	}
	c.Popper.running = nil
	clear(c.Plugins.Answers.counts[:])
	if err := c.Open(); err != nil {
		return err
	}
	var errs []error
	for _, group := range c.Cluster.groups.sorted() {
		errs = append(errs, c.addGroup(group))
	}
	for _, pod := range c.Cluster.schedulable() {
		errs = append(errs, c.Queue.Add(c.Given.copy(pod)))
	}
	return errors.Join(errs...)
}

// yieldingClock makes every reading of the time a yield point.
type yieldingClock struct {
	clock.RealClock
	yield func()
}

func (c yieldingClock) Now() time.Time {
	c.yield()
	return time.Now()
}

func (c yieldingClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }
