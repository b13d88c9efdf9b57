package plugintest

import (
	"context"
	"slices"
	"strings"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// cluster is the adapter. It runs the watches, the scheduler and the stand-in controllers one at a time, so that a replay is
// deterministic, and each wake-up can be traced to a single write.
type cluster struct {
	setup
	*declarations
	// instance, faults and tracker are replaced by a restart step.
	*instance
	faults  *apiserver.Faults
	tracker *rejectionTracker
	journal journal
	// history lists the writes of steps and controllers. disturbed says that the trace has had a step that kubectl cannot replay.
	history   []*write
	disturbed bool
	// atRest says that the scheduler had nothing left to do after the last step.
	// gaveUp says that settle has stopped with the scheduler still busy.
	atRest, gaveUp bool
	// drained says that the steps are over, and every lag and fault has ended.
	drained bool
	// spoiled says that the trace has hit a bug that is not in a plugin under test. No later violation could be blamed on a plugin.
	spoiled bool
}

func newCluster(s setup, d *declarations) (*cluster, error) {
	c := &cluster{setup: s, declarations: d}
	return c, c.startOn(scheduler.NewServer(apiserver.Options{Catalog: d.catalog, Stepwise: true, Admit: validateAllocation}))
}

// startOn starts the cluster's scheduler on a copy of a server. An earlier scheduler keeps the original, which cuts off its writes.
func (c *cluster) startOn(server *apiserver.Server) error {
	faults := &apiserver.Faults{}
	in, err := c.startOnCopy(server, func(*v1.Pod) bool { return false }, func(server *apiserver.Server) {
		server.Intercept(func(ctx context.Context, r apiserver.Request, apply func() error) error {
			return c.intercept(ctx, server, faults, r, apply)
		})
	})
	if err != nil {
		return err
	}
	c.instance, c.faults = in, faults
	c.tracker = &rejectionTracker{dryRun: newDryRun(in), stateful: c.suite.Stateful, journal: &c.journal}
	in.attempts.onResult = func(pod *v1.Pod, node string) { c.journal.noteResult(in, pod, node) }
	in.attempts.onFailure = func(f failure) { c.journal.noteFailure(f, in.server.Version()) }
	return nil
}

// restart replaces the scheduler, as after a crash. The old scheduler's writes that are held or still to come never land.
func (c *cluster) restart() error {
	objects := c.server.Copy()
	c.journal.locked(func() { c.journal.retired = append(c.journal.retired, c.server) })
	c.Close()
	c.instance = nil
	return c.startOn(objects)
}

// Settle implements [target.System].
func (c *cluster) Settle() []target.PodState {
	c.atRest = c.settle()
	return c.podStates()
}

func (c *cluster) Close() {
	if c.instance == nil {
		return
	}
	c.faults.Disarm()
	for c.faults.Release() { // Asynchronous preemption does not use the scheduler's context.
	}
	c.stop()
	scheduler.TakeExit()
}

// maxRounds limits the loop in settle. The few pods of a trace need far fewer rounds, unless they are woken again and again.
const maxRounds = 100

// settle runs the watches, the scheduler and the controllers until none of them has anything to do.
// It returns false if something is held back, or if the scheduler is still busy after maxRounds.
func (c *cluster) settle() (atRest bool) {
	// A pod whose attempts all fail with errors never stops backing off, so waiting for timers needs a deadline.
	deadline := time.Now().Add(min(c.cfg.Settings.MaxBackoff, 10*time.Second) + time.Second)
	for round := 0; round < maxRounds && !c.gaveUp; round++ {
		c.deliverAll()
		if c.startAttempt() {
			continue
		}
		if err := c.record(controllers{c.server}.reconcile); err != nil {
			c.cfg.Log("one of the suite's stand-in controllers failed: " + err.Error())
		}
		switch {
		case c.deliverAll():
		case c.holding():
			return false
		case time.Now().Before(deadline) && c.awaitsTimer():
			time.Sleep(time.Second)
		default:
			return true
		}
	}
	c.gaveUp = c.gaveUp || !c.holding() // A scheduler whose watch lags may retry for as long as the lag lasts.
	return false
}

// deliverAll delivers the pending writes, and reports whether there were any.
func (c *cluster) deliverAll() bool {
	delivered := c.deliver(c.tracker.observe)
	c.gaveUp = c.gaveUp || delivered == maxDeliveries
	return delivered > 0
}

// record calls a function and appends its writes to the history. The scheduler must be at rest, or its writes would be included.
func (c *cluster) record(writes func() error) error {
	before := len(c.server.Pending())
	err := writes()
	for _, w := range c.server.Pending()[before:] {
		if !w.StartsRemoval() {
			c.history = append(c.history, c.writes.of(w))
		}
	}
	return err
}

// awaitsTimer reports whether advancing time could help a pod, because it is in backoff or is polling for its volumes in PreBind.
// A pod that waits at Permit does not count, so that later steps can run while it waits.
func (c *cluster) awaitsTimer() bool {
	if len(c.queue.PodsInBackoffQ()) > 0 {
		return c.Scheduler.Cache.NodeCount() > 0
	}
	return slices.ContainsFunc(podsOf(c.server), func(pod *v1.Pod) bool { return c.assumed(pod) && c.profile.GetWaitingPod(pod.UID) == nil })
}

func (c *cluster) podStates() (states []target.PodState) {
	reserved := c.reserved.all()
	for _, pod := range podsOf(c.server) {
		state := target.PodState{Name: pod.Name, Place: trace.InFlight, Node: pod.Status.NominatedNodeName}
		parked, i := c.tracker.parked[pod.UID], slices.IndexFunc(reserved, withUID(pod.UID))
		switch {
		case apiserver.Finished(pod):
			state.Place, state.Node, state.Remark = trace.Gone, "", finished
		case pod.Spec.NodeName != "":
			state.Place, state.Node = trace.Bound, pod.Spec.NodeName
			if pod.DeletionTimestamp != nil {
				state.Remark = terminating
			}
		case i >= 0:
			state.Place, state.Node = trace.Assumed, reserved[i].Spec.NodeName
		case parked != nil:
			state.Place, state.Remark = trace.Unschedulable, "rejected by "+strings.Join(sets.List(parked.plugins), " and ")
			if parked.gated {
				state.Place = trace.Gated
			}
		case slices.ContainsFunc(c.queue.PodsInBackoffQ(), withUID(pod.UID)):
			state.Place = trace.Backoff
		case slices.ContainsFunc(c.queue.PodsInActiveQ(), withUID(pod.UID)):
			state.Place = trace.Active
		case slices.ContainsFunc(c.queue.UnschedulablePods(), withUID(pod.UID)):
			state.Place = trace.Unschedulable
		case groupOf(pod) != "" && c.server.Find(podGroups.Resource, pod.Namespace, groupOf(pod)) == nil:
			state.Place = trace.Incomplete
		}
		states = append(states, state)
	}
	return states
}
