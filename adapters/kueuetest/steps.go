package kueuetest

import (
	"slices"
	"strings"
	"testing/synctest"
	"time"

	config "sigs.k8s.io/kueue/apis/config/v1beta2"
	"sigs.k8s.io/kueue/pkg/controller/tas"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// fairSharingStep changes Kueue's configuration, and so restarts it. The other words name what can lag besides a watch.
const fairSharingStep, lagAttempt, lagEviction = "fair-sharing", "attempt", "eviction"

var fairSharingStrategies = map[string]*config.FairSharing{
	"on":            {PreemptionStrategies: []config.PreemptionStrategy{config.LessThanOrEqualToFinalShare, config.LessThanInitialShare}},
	"final-share":   {PreemptionStrategies: []config.PreemptionStrategy{config.LessThanOrEqualToFinalShare}},
	"initial-share": {PreemptionStrategies: []config.PreemptionStrategy{config.LessThanInitialShare}},
	"off":           nil,
}

// Do implements [target.Stepper]. It runs a step, and then lets Kueue come to rest.
func (c *cluster) Do(step string, words []string) (applied bool, err error) {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	defer func() { c.idle = !applied }()
	if _, writes := c.kinds[step]; writes {
		return c.write(step, words[0], words[1:])
	}
	if applied, err = c.disturb(step, words); applied && err == nil {
		c.cause = step
		if step != fairSharingStep || len(c.history.changes) > 0 {
			c.history.noteDisturbance("the step: do " + strings.Join(append([]string{step}, words...), " "))
		}
		c.settle()
	}
	return applied, err
}

// write creates, changes or deletes an object. It returns false if nothing changes, or if a real cluster would refuse the write.
func (c *cluster) write(step, name string, words []string) (applied bool, err error) {
	resource := c.kinds[step].Describe().Resource
	before := c.server.Find(resource, "", name)
	if before != nil && len(words) > 1 {
		// Each word is a separate write. Kueue comes to rest in between, so that it never decides on objects that are gone.
		for i := 0; i < len(words) && err == nil; i++ {
			var changed bool
			changed, err = c.write(step, name, words[i:i+1])
			applied = applied || changed
		}
		return applied, err
	}
	if len(words) == 1 && slices.Contains([]string{finished, stopped, podDone}, words[0]) {
		applied, err = c.reportJob(name, words[0])
	} else {
		applied, err = c.kinds[step].Apply(c.server, name, words, func(apiserver.Object) error { return nil })
	}
	if !applied || err != nil {
		return false, err
	}
	change := change{before, c.server.Find(resource, "", name), slices.Contains(words, objects.Deleted)}
	c.history.changes, c.cause = append(c.history.changes, change), change.name()
	if c.kueueLags() && (resource != workloadAPI || before != nil) {
		c.journal.setOutdated(true)
	}
	if resource == nodeAPI && slices.ContainsFunc(workloadsOf(c.server), workload.IsAdmittedByTAS) {
		c.patience = tas.NodeFailureDelay + quietPeriod
	}
	if feeder := "l" + strings.TrimPrefix(name, "q"); resource == clusterQueueAPI && before == nil && c.server.Find(localQueueAPI, "", feeder) == nil {
		// A new ClusterQueue comes with a LocalQueue, which keeps traces short.
		_, err = c.write(localQueues.Step, feeder, nil)
		c.cause = change.name()
		return true, err
	}
	c.settle()
	return true, nil
}

// disturb runs a step that writes no object.
func (c *cluster) disturb(step string, words []string) (applied bool, err error) {
	switch step {
	case objects.LagStep:
		applied = c.lag(words[0])
	case objects.LagHandlerStep:
		applied = c.handlers.latches[words[0]].Hold()
	case objects.FaultStep:
		applied = c.faults.Arm(words[0], apiserver.Fault(words[1]))
	case objects.CatchUp:
		applied = c.catchUp()
	case objects.Relist:
		applied = c.relist()
	case objects.Restart:
		words = append(words, "")
		applied, err = true, c.start(startOptions{slow: strings.TrimPrefix(words[0], "slow=")})
	case fairSharingStep:
		if applied = c.fairSharing != fairSharingStrategies[words[0]]; applied {
			c.fairSharing = fairSharingStrategies[words[0]]
			err = c.start(startOptions{})
		}
	}
	return applied, err
}

// lag holds back Kueue's watch of one kind, its scheduler after a snapshot, or the jobs that must stop, until a catch-up step.
func (c *cluster) lag(what string) (applied bool) {
	switch what {
	case lagAttempt:
		return c.pacer.afterSnapshot.Hold()
	case lagEviction:
		applied, c.evictionsLag = !c.evictionsLag, true
		return applied
	default:
		return c.server.Hold(c.kinds[what].Describe().Resource)
	}
}

// holding reports whether a step is holding back a watch, a handler, the scheduler, a job or a write.
func (c *cluster) holding() bool { return c.evictionsLag || c.kueueLags() }

func (c *cluster) kueueLags() bool {
	return c.server.Holding() || c.handlers.holding() || c.pacer.afterSnapshot.Holding() || len(c.faults.Held()) > 0
}

// catchUp ends everything that is held back now. Kueue sees the changes first, while its scheduler and its writes are still held.
func (c *cluster) catchUp() (applied bool) {
	applied, writes := c.holding(), len(c.faults.Held())
	for c.server.ShowHeld() {
		synctest.Wait()
	}
	c.server.Release()
	c.handlers.release()
	c.evictionsLag = false
	const handlingTime = 20 * time.Millisecond
	time.Sleep(handlingTime)
	for range writes {
		c.faults.Release()
		time.Sleep(handlingTime)
	}
	c.pacer.afterSnapshot.Release()
	return applied
}

// relist ends the lag of the watches by breaking them. Their informers list again, and report each missed deletion as a tombstone.
func (c *cluster) relist() (applied bool) {
	if len(c.server.Pending()) == 0 {
		return false
	}
	c.server.Expire()
	// An informer waits for a random time first. Sleeping for longer than that makes the step take the same time in every run.
	for end := time.Now().Add(time.Minute); c.server.Relisting() && time.Now().Before(end); {
		time.Sleep(4 * time.Second)
	}
	return true
}
