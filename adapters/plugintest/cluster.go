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

// cluster is the adapter: an API server, a scheduler, and the loop that lets them take turns.
// One thing happens at a time, so a trace replays the same, and each effect has one cause.
type cluster struct {
	*instance
	suite Suite
	cfg   target.Config
	// kinds holds each by the name of its step.
	kinds   map[string]objects.AnyKind
	catalog apiserver.Catalog
	server  *apiserver.Server
	writes  *writes
	// busy says that a turn of the scheduling loop has not ended.
	busy   atomic.Bool
	oracle oracle
	// follow is told of each write that has been delivered.
	follow func(*write)
	// history holds the writes of steps and controllers, and lagged says that a step has held something back.
	history []*write
	lagged  bool
	// atRest says that the scheduler had nothing left to do after the last step.
	// restless says that it has used up its turns since then, without coming to rest.
	atRest, restless bool
}

func newCluster(s Suite, kinds map[string]objects.AnyKind, catalog apiserver.Catalog, cfg target.Config) (_ *cluster, err error) {
	if err := kube.PrepareProcess(cfg.Features); err != nil {
		return nil, err
	}
	c := &cluster{suite: s, cfg: cfg, kinds: kinds, catalog: catalog, server: scheduler.NewServer(apiserver.Options{Catalog: catalog, Stepwise: true})}
	c.writes = &writes{server: c.server}
	if c.instance, err = start(s, cfg, c.writes); err != nil {
		return nil, err
	}
	c.oracle = oracle{dryRun: newDryRun(c.instance), blind: s.Stateful}
	c.follow = c.oracle.follow
	return c, nil
}

// Settle implements [target.System].
func (c *cluster) Settle() map[string]string {
	c.restless = false
	c.atRest = c.settle()
	return c.places()
}

func (c *cluster) Close() {
	for _, pod := range c.server.All(pods.Resource) {
		c.profile.RejectWaitingPod(pod.GetUID())
	}
	c.Stop()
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
		if err := c.record(controllers{c.server}.reconcile); err != nil {
			c.cfg.Log("a controller failed: " + err.Error())
		}
		switch {
		case c.deliver():
		case c.server.Holding() || c.attempts.holding():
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
	before := len(c.server.Pending())
	err := writes()
	for _, w := range c.server.Pending()[before:] {
		c.history = append(c.history, c.writes.of(w))
	}
	return err
}

// deliver shows each write that is due to each watch in turn, and reports whether there was one.
func (c *cluster) deliver() (delivered bool) {
	c.rest()
	for {
		next, watches := c.server.Next()
		if next == nil {
			return delivered
		}
		change := c.writes.of(next)
		delivered = true
		c.queue.told() // What came before is not this write's doing.
		for _, w := range watches {
			w.Show(next)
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
	for synctest.Wait(); c.server.TakeNewPluginWatch(); synctest.Wait() {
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
		c.Scheduler.ScheduleOne(c.Context)
	}()
	return true
}

// awaitsTimer reports whether a pod is backing off, or polls for its volumes.
// One that waits at Permit does not count, so that steps can come meanwhile.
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
		switch w := c.oracle.waits[pod.UID]; {
		case pod.DeletionTimestamp != nil:
			places[pod.Name] = "leaving " + pod.Spec.NodeName
		case pod.Spec.NodeName != "":
			places[pod.Name] = "on " + pod.Spec.NodeName
		case w != nil:
			places[pod.Name] = "refused by " + strings.Join(sets.List(w.plugins), " and ")
		case c.assumed(pod):
			places[pod.Name] = "assumed"
		default:
			places[pod.Name] = "pending"
		}
	}
	return places
}
