package plugintest

import (
	"cmp"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"

	"github.com/queueconform/queueconform/target"
)

// wakeRule looks for a stranded pod. A dry run finds candidates, and a candidate is reported only if the real scheduler then binds it.
// The symptom in a finding's id is PLUGIN.CHANGE.REASON.
var wakeRule = target.Rule[*cluster]{
	RuleInfo: target.RuleInfo{
		Name:     "plugin/wake",
		Sentence: "Once the scheduler is at rest, no parked pod could be placed.",
	},
	AfterStep: afterStep((*cluster).checkWakeUps),
	AtEnd:     atEnd((*cluster).checkWakeUps),
}

func (c *cluster) checkWakeUps() (int, *target.Violation) {
	if !c.atRest {
		return 0, nil
	}
	if c.tracker.skipped {
		c.tracker.observe(severalWrites)
	}
	if opened := c.tracker.refreshGates(); !opened && !c.tracker.needsCheck {
		return 0, nil
	}
	// If an activation runs into a held write, the remaining pods are checked once the write is released.
	defer func() { c.tracker.needsCheck, c.atRest = c.holding(), c.atRest && !c.holding() }()
	return c.checkParkedPods()
}

func (c *cluster) checkParkedPods() (checks int, _ *target.Violation) {
	if c.tracker.stateful {
		c.retryAmbiguous()
	}
	for _, parked := range c.tracker.sortedByName() {
		if c.holding() { // An activation has run into a held write, so the scheduler is no longer at rest.
			break
		}
		if !c.stillParked(parked) || !c.rejectedByPluginUnderTest(parked) {
			continue
		}
		if !parked.counted {
			parked.counted = true
			checks++
		}
		ended, fits := c.tracker.fitsSomeNode(parked, c.suite.mayBlame)
		if !fits {
			continue
		}
		if change := cmp.Or(ended.endedBy, c.tracker.lastWrite); change == nil || change.ambiguous {
			c.journal.note(suspected + "but no single write could be blamed")
			c.activate(parked)
			continue
		}
		// Find the cause now, because the cluster may change while confirm lets time pass.
		stranded, pod, history := c.blame(parked.pod, ended), parked.pod, c.history
		stranded.Evidence = func() map[string]string { return c.evidence(pod, history, c.history[len(history):]) }
		outcome := c.confirm(parked, stranded)
		c.journal.note(suspected + outcome)
		if outcome == confirmed {
			return checks, stranded
		}
	}
	return checks, nil
}

// rejectedByPluginUnderTest reports whether a finding may blame any of the plugins that rejected a pod.
func (c *cluster) rejectedByPluginUnderTest(parked *parkedPod) bool {
	return slices.ContainsFunc(parked.plugins.UnsortedList(), c.suite.mayBlame)
}

// retryAmbiguous is used when there are no dry runs. It activates each pod for which no single write could be blamed, and each
// pod that only other plugins rejected, because such a pod could keep the rest of its gang waiting.
func (c *cluster) retryAmbiguous() {
	for _, parked := range c.tracker.sortedByName() {
		if c.stillParked(parked) && (parked.writesSince != 1 || !c.rejectedByPluginUnderTest(parked)) {
			c.activate(parked)
		}
	}
}

func (c *cluster) activate(parked *parkedPod) {
	parked.writesSince = 0 // If a gate rejects the pod again, the tracker keeps the same parkedPod, so reset the count here.
	c.queue.Activate(klog.FromContext(c.Context), map[string]*v1.Pod{parked.pod.Name: parked.pod})
	c.settle()
}

// stillParked reports whether a pod is still parked, and has not been retried since the given rejection.
func (c *cluster) stillParked(parked *parkedPod) bool {
	return c.tracker.parked[parked.pod.UID] == parked && slices.ContainsFunc(c.queue.UnschedulablePods(), func(p *v1.Pod) bool { return p.UID == parked.pod.UID })
}

// The report counts a note for each pod that a dry run found to fit. The note is suspected followed by the result of [cluster.confirm].
const (
	suspected = "a dry run found a node for a parked pod, "
	confirmed = "and the pod was bound after the suite activated it (a missed wake-up)"
)

// confirm waits for the queue's timeout, in case a timer wakes the pod, and then activates the pod. It returns the outcome as text.
func (c *cluster) confirm(parked *parkedPod, stranded *target.Violation) (outcome string) {
	timeout := c.cfg.Settings.MaxUnschedulable
	end := time.Now().Add(timeout)
	for interval := time.Second; time.Now().Before(end); interval *= 2 {
		time.Sleep(min(interval, time.Until(end)))
		c.settle()
		if !c.stillParked(parked) || c.holding() {
			return "but the scheduler woke the pod before the periodic flush was due"
		}
		if _, fits := c.tracker.fitsSomeNode(parked, c.suite.mayBlame); !fits {
			return "but the pod stopped fitting before the periodic flush was due"
		}
	}
	c.activate(parked)
	if pod, ok := c.server.Find(pods.Resource, parked.pod.Namespace, parked.pod.Name).(*v1.Pod); ok && pod.Spec.NodeName != "" {
		stranded.Want = "on " + pod.Spec.NodeName
		stranded.Got = "parked for " + timeout.String() + ": " + stranded.Got
		return confirmed
	}
	switch {
	case !c.attempts.foundNode(parked.pod):
		return "but the real attempt found no node after the suite activated the pod"
	case c.assumed(parked.pod) && c.profile.GetWaitingPod(parked.pod.UID) == nil:
		return "but the pod waited at PreBind after the suite activated it"
	default:
		return "but the pod waited or was rejected at Reserve or Permit after the suite activated it"
	}
}
