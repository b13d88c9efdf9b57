package plugintest

import (
	"fmt"
	"slices"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"

	"github.com/queueconform/queueconform/target"
)

// wakeRule looks for a parked pod that fits. A dry run raises the alarm, and only a real placement confirms it.
// The symptom in a finding's id is PLUGIN.EVENT.REASON.
var wakeRule = target.Rule[*cluster]{
	RuleInfo: target.RuleInfo{
		Name:     "plugin/wake",
		Sentence: "Once the scheduler is at rest, no parked pod could be placed.",
		TooFew: "the plugins refused too few pods to tell whether they wake them; " +
			"declare the labels, annotations and resources that they read, with values that make them refuse a pod",
	},
	AfterStep: (*cluster).checkWakeUps,
}

func (c *cluster) checkWakeUps() (result target.Result) {
	if c.atRest && c.oracle.stirred {
		result.Checks, result.Violation = c.examine()
		c.oracle.stirred = false
	}
	if c.restless && result.Violation == nil {
		result.Inconclusive = fmt.Sprintf("the scheduler was still busy after %d turns with no new step, so its parked pods could not be checked; "+
			"look for a plugin that wakes a pod after each of its attempts", mostTurns)
	}
	result.Notes, c.oracle.notes = c.oracle.notes, nil
	return result
}

func (c *cluster) examine() (examined int, _ *target.Violation) {
	if c.oracle.blind {
		c.retryUnclear()
	}
	for _, w := range c.oracle.inOrder() {
		if !c.waiting(w) || !c.checked(w) {
			continue
		}
		if !w.examined {
			w.examined = true
			examined++
		}
		ended, fits := c.oracle.fit(w, c.suite.blames)
		if !fits {
			continue
		}
		// The cause is named now, since other things may happen while the pod waits.
		stranded, pod, history := c.blame(w.pod, ended), w.pod, c.history
		stranded.Evidence = func() map[string]string { return c.evidence(pod, history, c.history[len(history):]) }
		outcome := c.confirm(w, stranded)
		c.oracle.notes = append(c.oracle.notes, suspected+outcome)
		if outcome == confirmed {
			return examined, stranded
		}
	}
	return examined, nil
}

// checked reports whether a plugin that may be blamed has refused a pod.
func (c *cluster) checked(w *wait) bool {
	return slices.ContainsFunc(w.plugins.UnsortedList(), c.suite.blames)
}

// retryUnclear activates the pods that could bring blame on the wrong write, or on the wrong
// plugin: a pod that another plugin has stranded can keep the rest of its gang waiting.
func (c *cluster) retryUnclear() {
	for _, w := range c.oracle.inOrder() {
		if c.waiting(w) && (w.writes != 1 || !c.checked(w)) {
			c.activate(w)
		}
	}
}

func (c *cluster) activate(w *wait) {
	w.writes = 0 // A gate's new refusal does not start a new wait.
	c.queue.Activate(klog.FromContext(c.Context), map[string]*v1.Pod{w.pod.Name: w.pod})
	c.settle()
}

// waiting reports whether a pod is still parked for the same refusal.
func (c *cluster) waiting(w *wait) bool {
	return c.oracle.waits[w.pod.UID] == w && slices.ContainsFunc(c.queue.UnschedulablePods(), func(p *v1.Pod) bool { return p.UID == w.pod.UID })
}

// A note about a suspected pod is suspected, followed by what [cluster.confirm] says.
const (
	suspected = "a parked pod seemed to fit, "
	confirmed = "and was bound once the suite activated it (a missed wake-up)"
)

// confirm gives timers as long as the queue's timeout to wake a pod, and then activates it. It says what came of that.
func (c *cluster) confirm(w *wait, stranded *target.Violation) (outcome string) {
	timeout := c.cfg.Settings.MaxUnschedulable
	end := time.Now().Add(timeout)
	for nap := time.Second; time.Now().Before(end); nap *= 2 {
		time.Sleep(min(nap, time.Until(end)))
		c.settle()
		if !c.waiting(w) {
			return "but the scheduler woke it before the flush was due"
		}
		if _, fits := c.oracle.fit(w, c.suite.blames); !fits {
			return "but no longer did when the flush was due"
		}
	}
	c.activate(w)
	if pod, ok := c.server.Find(pods.Resource, w.pod.Namespace, w.pod.Name).(*v1.Pod); ok && pod.Spec.NodeName != "" {
		stranded.Want = "on " + pod.Spec.NodeName
		stranded.Got = "parked for " + timeout.String() + ": " + stranded.Got
		return confirmed
	}
	switch {
	case !c.attempts.foundNode(w.pod):
		return "but found no node once the suite activated it"
	case c.assumed(w.pod) && c.profile.GetWaitingPod(w.pod.UID) == nil:
		return "but was held at PreBind once the suite activated it"
	default:
		return "but was held or refused at Reserve or Permit once the suite activated it"
	}
}
