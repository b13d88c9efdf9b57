package plugintest

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
)

// cluster is the adapter. It runs the watches, the scheduler and the stand-in controllers one at a time, so that a replay is
// deterministic, and each wake-up can be traced to a single write.
type cluster struct {
	*instance
	suite Suite
	cfg   target.Config
	// kinds maps a step's name, such as "node", to the kind that the step writes.
	kinds   map[string]objects.AnyKind
	catalog apiserver.Catalog
	server  *apiserver.Server
	writes  *writeIndex
	// scheduling is true while a call of ScheduleOne is running.
	scheduling atomic.Bool
	tracker    rejectionTracker
	// onDelivered is called after each write has reached its watches. It is tracker.observe, unless a benchmark replaces it.
	onDelivered func(*write)
	// history lists the writes of steps and controllers, and lagged says that the trace has had a lag step. Both are for the evidence.
	history []*write
	lagged  bool
	// atRest says that the scheduler had nothing left to do after the last step.
	// gaveUp says that, since the last step, settle has stopped after maxRounds with the scheduler still busy.
	atRest, gaveUp bool
}

func newCluster(s Suite, kinds map[string]objects.AnyKind, catalog apiserver.Catalog, cfg target.Config) (_ *cluster, err error) {
	if err := kube.PrepareProcess(cfg.Features); err != nil {
		return nil, err
	}
	c := &cluster{suite: s, cfg: cfg, kinds: kinds, catalog: catalog, server: scheduler.NewServer(apiserver.Options{Catalog: catalog, Stepwise: true})}
	c.writes = &writeIndex{server: c.server}
	if c.instance, err = start(s, cfg, c.writes); err != nil {
		return nil, err
	}
	c.tracker = rejectionTracker{dryRun: newDryRun(c.instance), stateful: s.Stateful}
	c.onDelivered = c.tracker.observe
	return c, nil
}

// Settle implements [target.System].
func (c *cluster) Settle() map[string]string {
	c.gaveUp = false
	c.atRest = c.settle()
	return c.places()
}

func (c *cluster) Close() {
	for _, pod := range c.server.All(pods.Resource) {
		c.profile.RejectWaitingPod(pod.GetUID())
	}
	c.Stop()
}

// maxRounds limits the loop in settle. The few pods of a trace need far fewer rounds, unless they are woken again and again.
const maxRounds = 100

// settle runs the watches, the scheduler and the controllers until none of them has anything to do.
// It returns false if a lag step is in effect, or if the scheduler is still busy after maxRounds.
func (c *cluster) settle() (atRest bool) {
	// A pod whose attempts all fail with errors never stops backing off, so waiting for timers needs a deadline.
	deadline := time.Now().Add(min(c.cfg.Settings.MaxBackoff, 10*time.Second) + time.Second)
	for range maxRounds {
		c.deliver()
		if c.startAttempt() {
			continue
		}
		if err := c.record(controllers{c.server}.reconcile); err != nil {
			c.cfg.Log("one of the suite's stand-in controllers failed: " + err.Error())
		}
		switch {
		case c.deliver():
		case c.server.Holding() || c.attempts.holding():
			return false
		case time.Now().Before(deadline) && c.awaitsTimer():
			time.Sleep(time.Second)
		default:
			return true
		}
	}
	c.gaveUp = true
	return false
}

// record calls a function and appends its writes to the history. The scheduler must be at rest, or its writes would be included.
func (c *cluster) record(writes func() error) error {
	before := len(c.server.Pending())
	err := writes()
	for _, w := range c.server.Pending()[before:] {
		c.history = append(c.history, c.writes.of(w))
	}
	return err
}

// deliver sends every pending write that is not held back to its watches, one watch at a time. It reports whether there were any.
func (c *cluster) deliver() (delivered bool) {
	c.waitUntilAtRest()
	for {
		next, watches := c.server.Next()
		if next == nil {
			return delivered
		}
		change := c.writes.of(next)
		delivered = true
		c.queue.takeEvents() // Discard the events that this write did not cause.
		for _, w := range watches {
			w.Show(next)
			c.waitUntilAtRest()
		}
		change.events = append(change.events, c.queue.takeEvents()...)
		// A write that was held back is returned by Next twice. Observe it the second time only if it has reached another watch.
		if len(watches) > 0 || !change.observed {
			change.observed = true
			c.onDelivered(change)
		}
	}
}

// waitUntilAtRest waits until every goroutine is blocked. A plugin may start an informer lazily, and poll for its sync with the
// queue's lock held. Virtual time stops while anything waits for a mutex, so sleep after each new watch to let the polling finish.
func (c *cluster) waitUntilAtRest() {
	for synctest.Wait(); c.server.TakeNewPluginWatch(); synctest.Wait() {
		time.Sleep(time.Second)
	}
}

// startAttempt calls ScheduleOne in the background, and returns true, if no call is running and a pod is active or in backoff.
func (c *cluster) startAttempt() bool {
	if c.scheduling.Load() || len(c.queue.PodsInActiveQ())+len(c.queue.PodsInBackoffQ()) == 0 {
		return false
	}
	c.scheduling.Store(true)
	go func() {
		defer c.scheduling.Store(false)
		c.Scheduler.ScheduleOne(c.Context)
	}()
	return true
}

// awaitsTimer reports whether advancing time could help a pod, because it is in backoff or is polling for its volumes in PreBind.
// A pod that waits at Permit does not count, so that later steps can run while it waits.
func (c *cluster) awaitsTimer() bool {
	if len(c.queue.PodsInBackoffQ()) > 0 {
		return c.Scheduler.Cache.NodeCount() > 0
	}
	return slices.ContainsFunc(apiserver.Stored[*v1.Pod](c.server, pods.Resource), func(pod *v1.Pod) bool {
		return c.assumed(pod) && c.profile.GetWaitingPod(pod.UID) == nil
	})
}

func (c *cluster) places() map[string]string {
	places := map[string]string{}
	for _, pod := range apiserver.Stored[*v1.Pod](c.server, pods.Resource) {
		switch parked := c.tracker.parked[pod.UID]; {
		case pod.DeletionTimestamp != nil:
			places[pod.Name] = "terminating on " + pod.Spec.NodeName
		case pod.Spec.NodeName != "":
			places[pod.Name] = "on " + pod.Spec.NodeName
		case parked != nil:
			places[pod.Name] = "rejected by " + strings.Join(sets.List(parked.plugins), " and ")
		case c.assumed(pod):
			places[pod.Name] = "assumed"
		default:
			places[pod.Name] = "pending"
		}
	}
	return places
}
