package kueuetest

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	qcache "sigs.k8s.io/kueue/pkg/cache/queue"

	"github.com/queueconform/queueconform/target"
)

// wakeRule asks Kueue to try its waiting workloads again, although nothing has changed. If Kueue then admits or preempts, it had
// missed a wake-up. The symptom in a finding's id names the last step, as in ResourceFlavorUpdate.
var wakeRule = target.Rule[*cluster]{
	RuleInfo:  target.RuleInfo{Name: "cluster/wake", Sentence: "Once Kueue is at rest, it would admit no waiting workload if it tried again."},
	AfterStep: whenAtRest((*cluster).checkWake),
	AtEnd:     ifDrained(whenAtRest((*cluster).checkWake)),
}

// mostRetries limits how often the rule tries again after a preemption that is not a finding.
const mostRetries = 4

func (c *cluster) checkWake() (result target.Result) {
	earlier := c.journal.takeDecisions()
	for range mostRetries {
		waiting := sets.KeySet(c.queues.DumpInadmissible()).Union(sets.KeySet(c.queues.Dump()))
		if len(waiting) == 0 || !c.atRest {
			return result
		}
		result.Checks++
		qcache.NotifyRetryInadmissible(c.queues, waiting)
		c.queues.Broadcast()
		c.settle()
		later := c.journal.takeDecisions()
		if len(later) == 0 {
			return result
		}
		// An admission can make a workload a victim, for example by making its queue borrow. Kueue wakes nobody then, by design.
		if !later[0].preempted || !slices.ContainsFunc(earlier, func(d decision) bool { return d.reason == "" }) {
			result.Violation = &target.Violation{
				Symptom: []string{c.cause}, About: later[0].workload, Want: "tried again", Got: "left waiting after " + c.cause,
				Details: "When the suite made Kueue try again, with no object changed:\n" + describeDecisions(later[:min(len(later), 4)]),
			}
			return result
		}
		c.history.noteDisturbance("a change that requeues the waiting workloads")
		c.journal.note("a workload could preempt only after an admission, which woke nobody")
		earlier = later
	}
	c.journal.note("each retry led to a further preemption, so the step was not checked further")
	c.atRest = false
	return result
}
