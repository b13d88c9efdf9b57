package conformance

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"

	"github.com/queueconform/queueconform/target"
)

// cluster is the adapter: an API server, a scheduler, and the loop that lets them take turns.
// One thing happens at a time, so a trace replays the same, and each effect has one cause.
type cluster struct {
	*instance
	suite  suite
	cfg    target.Config
	kinds  []*kind
	server *server
	lags   lags
	// busy says that a turn of the scheduling loop has not ended.
	busy   atomic.Bool
	oracle oracle
	// follow is told of each write that has been delivered.
	follow func(*write)
	// history holds the writes of steps and controllers, and lagged says that a step has held something back.
	history []*write
	lagged  bool
	// restless says that the scheduler has used up its turns without coming to rest, during the current audit.
	restless bool
}

func newCluster(s suite, kinds []*kind, served catalog, cfg target.Config) (_ *cluster, err error) {
	if err := prepareProcess(cfg.Features); err != nil {
		return nil, err
	}
	c := &cluster{suite: s, cfg: cfg, kinds: kinds, server: newServer(served), lags: lags{resources: sets.New[apiResource]()}}
	if c.instance, err = start(klog.NewContext(context.Background(), newLogger(cfg)), s, cfg, c.server); err != nil {
		return nil, err
	}
	c.oracle = oracle{dryRun: newDryRun(c.instance), blind: s.Stateful}
	c.follow = c.oracle.follow
	return c, nil
}

var errOwnSteps = errors.New("this target makes its pods with steps of its own")

func (*cluster) Add(*v1.Pod) error             { return errOwnSteps }
func (*cluster) Delete(*v1.Pod) error          { return errOwnSteps }
func (*cluster) Pop() (*target.Attempt, error) { return nil, errOwnSteps }

func (c *cluster) Close() {
	for _, pod := range c.server.all(pods.resource) {
		c.profile.RejectWaitingPod(pod.GetUID())
	}
	c.stop()
}

// mostTurns is far more than the few pods of a trace need, unless they keep waking each other.
const mostTurns = 100

// settle runs the watches, the scheduler and the controllers until none has anything to do.
// It reports false if pods keep waking each other, or if something is held back.
func (c *cluster) settle() (atRest bool) {
	// A pod whose attempts end in errors backs off for ever, so it gets only so much time.
	patience := time.Now().Add(min(c.cfg.Settings.MaxBackoff, 10*time.Second) + time.Second)
	for range mostTurns {
		c.deliver()
		if c.turn() {
			continue
		}
		if err := c.record(c.server.reconcile); err != nil {
			c.cfg.Log("a controller failed: " + err.Error())
		}
		switch {
		case c.deliver():
		case c.lags.any() || c.attempts.holding():
			return false
		case time.Now().Before(patience) && c.awaitsTimer():
			time.Sleep(time.Second)
		default:
			return true
		}
	}
	c.restless = true
	return false
}

// record notes the writes that a function makes while the scheduler is at rest.
func (c *cluster) record(writes func() error) error {
	before := len(c.server.undelivered())
	err := writes()
	c.history = append(c.history, c.server.undelivered()[before:]...)
	return err
}

// deliver shows each write that is due to each watch in turn, and reports whether there was one.
func (c *cluster) deliver() (delivered bool) {
	c.rest()
	for {
		change, watches := c.server.next(c.lags)
		if change == nil {
			return delivered
		}
		delivered = true
		c.queue.told() // What came before is not this write's doing.
		for _, w := range watches {
			w.show(change)
			c.rest()
		}
		change.told = append(change.told, c.queue.told()...)
		// A write that was held back from no watch is no news.
		if len(watches) > 0 || !change.followed {
			change.followed = true
			c.follow(change)
		}
	}
}

// rest waits until nothing runs. A plugin's first read may start an informer, and poll for its sync
// with the queue's lock held. A wait for that lock would stop virtual time, so the poll ends first.
func (c *cluster) rest() {
	for synctest.Wait(); c.server.newlyWatched.Swap(false); synctest.Wait() {
		time.Sleep(time.Second)
	}
}

// turn starts the scheduler's next attempt, if there may be one to start. One that finds no pod waits for it.
func (c *cluster) turn() bool {
	if c.busy.Load() || len(c.queue.PodsInActiveQ())+len(c.queue.PodsInBackoffQ()) == 0 {
		return false
	}
	c.busy.Store(true)
	go func() {
		defer c.busy.Store(false)
		c.scheduler.ScheduleOne(c.ctx)
	}()
	return true
}

// awaitsTimer reports whether a pod is backing off, or polls for its volumes.
// One that waits at Permit does not count, so that steps can come meanwhile.
func (c *cluster) awaitsTimer() bool {
	if len(c.queue.PodsInBackoffQ()) > 0 {
		return c.scheduler.Cache.NodeCount() > 0
	}
	return slices.ContainsFunc(stored[*v1.Pod](c.server, pods.resource), func(pod *v1.Pod) bool {
		return c.assumed(pod) && c.profile.GetWaitingPod(pod.UID) == nil
	})
}
