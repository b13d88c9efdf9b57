package plugintest

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
)

// settleRule looks for a scheduler that never comes to rest, and for a pod that it has lost.
// The symptom in a finding's id is PLUGIN.loop, PLUGIN.stuck, PLUGIN.exit or scheduler.lost.
var settleRule = target.Rule[*cluster]{
	RuleInfo:  objects.SettleRule,
	AfterStep: afterStep((*cluster).checkStillRunning),
	AtEnd:     atEnd((*cluster).checkSettled),
}

// Kubernetes ends a wait at Permit after 15 minutes, and a wait for a volume or a device after 10.
const longestDrain = 30 * time.Minute

// Each pod needs only a few attempts to come to rest, even if other pods wake it.
const mostFailuresInDrain = 50

// drain ends every lag and fault, and lets time pass until no pod is being scheduled any more.
func (c *cluster) drain() {
	if c.drained {
		return
	}
	c.drained = true
	c.faults.Disarm()
	c.catchUp()
	end, before := time.Now().Add(longestDrain), len(c.failures())
	for interval := time.Second; ; interval = min(2*interval, time.Minute) {
		c.atRest = c.settle() && c.busyPod() == nil
		c.gaveUp = c.gaveUp || len(c.failures())-before > mostFailuresInDrain
		if c.atRest || c.gaveUp || time.Now().After(end) {
			return
		}
		time.Sleep(interval)
	}
}

func (c *cluster) failures() (all []loggedFailure) {
	c.journal.locked(func() { all = slices.Clone(c.journal.failures) })
	return all
}

// busyPod returns a pod that is assumed or is about to be tried, or nil. A pod that keeps failing quietly does not count.
func (c *cluster) busyPod() *v1.Pod {
	if c.Scheduler.Cache.NodeCount() == 0 {
		return nil
	}
	queued := append(c.queue.PodsInActiveQ(), c.queue.PodsInBackoffQ()...)
	for _, pod := range podsOf(c.server) {
		if c.assumed(pod) || slices.ContainsFunc(queued, withUID(pod.UID)) && !c.failsQuietly(pod) {
			return pod
		}
	}
	return nil
}

// failsQuietly reports whether a pod's last two attempts failed in a way that the scheduler retries for ever by design, with no
// write since the first. That is so for an error, and for any failure of a pod group.
func (c *cluster) failsQuietly(pod *v1.Pod) bool {
	own := slices.DeleteFunc(c.failures(), func(f loggedFailure) bool { return f.pod.UID != pod.UID })
	if len(own) < 2 {
		return false
	}
	first, second := own[len(own)-2], own[len(own)-1]
	return (first.isError && second.isError || groupOf(pod) != "") && first.version == c.server.Version()
}

func (c *cluster) checkStillRunning() (int, *target.Violation) {
	if function := scheduler.TakeExit(); function != "" {
		plugin := c.suite.firstUnderTest()
		if strings.HasPrefix(function, "k8s.io/") {
			plugin = theScheduler
		}
		return 0, &target.Violation{
			Plugin: plugin, Symptom: []string{plugin, "exit"},
			About: "the scheduler", Want: "running", Got: "an exit of the process, in " + path.Base(function),
		}
	}
	if c.gaveUp {
		return 0, c.loop()
	}
	return 0, nil
}

func (c *cluster) checkSettled() (int, *target.Violation) {
	if _, v := c.checkStillRunning(); v != nil {
		return 1, v
	}
	if pod := c.busyPod(); pod != nil {
		if c.failedOften(pod) {
			return 1, c.loop()
		}
		// Kubernetes limits each of its own waits, so a plugin under test is the likely cause.
		plugin := c.suite.firstUnderTest()
		return 1, &target.Violation{
			Plugin: plugin, Symptom: []string{plugin, "stuck"},
			About: pod.Name, Want: "bound or parked", Got: "still assumed or backing off after " + longestDrain.String(),
		}
	}
	for _, pod := range podsOf(c.server) {
		if c.failsQuietly(pod) && slices.ContainsFunc(c.queue.PodsInBackoffQ(), withUID(pod.UID)) {
			c.journal.note("a pod was retried for ever with a backoff and no write, which is allowed after an error and for a pod group")
		}
		if pod.Spec.NodeName != "" || pod.DeletionTimestamp != nil || groupOf(pod) != "" {
			continue
		}
		if entry, queued := lookUpQueued(c.Context, c.queue, pod); !c.assumed(pod) && (!queued || entry.Pod.UID != pod.UID) {
			return 1, &target.Violation{
				Plugin: theScheduler, Symptom: []string{theScheduler, "lost"},
				About: pod.Name, Want: "bound or queued", Got: "in no pool of the queue, so it will never be tried",
			}
		}
	}
	return 1, nil
}

func (c *cluster) failedOften(pod *v1.Pod) bool {
	const often = 2
	return len(slices.DeleteFunc(c.failures(), func(f loggedFailure) bool { return f.pod.UID != pod.UID })) >= often
}

// loop describes a scheduler that does not come to rest. It blames the plugin under test that failed most of the latest attempts.
func (c *cluster) loop() *target.Violation {
	const turn = 6
	recent := c.failures()
	recent = recent[max(len(recent)-turn, 0):]
	v := &target.Violation{Plugin: c.suite.firstUnderTest(), About: "the scheduler", Want: "at rest", Got: "attempts or writes that never end"}
	counts, erred := map[string]int{}, ""
	for _, f := range recent {
		v.Details += fmt.Sprintf("Pod %s failed: %s\n", f.pod.Name, f.message)
		for _, plugin := range f.plugins {
			// Among the default plugins, a plugin that merely rejects the pod is unlikely to be what wakes it.
			if plugin != "" && c.suite.mayBlame(plugin) && (f.isError || len(c.suite.Plugins) > 0) {
				counts[plugin]++
			} else if plugin != "" && f.isError {
				erred = plugin
			}
		}
	}
	if len(counts) > 0 {
		v.Plugin = slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int { return counts[a] - counts[b] })
	} else if erred != "" {
		v.Plugin = erred
	}
	v.Symptom = []string{v.Plugin, "loop"}
	v.Details += "Look for code that wakes a pod after each of its attempts, or that answers its own write with another write.\n"
	return v
}
