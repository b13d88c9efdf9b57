package check

import (
	"fmt"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules that no pod and no pop waits forever.
var (
	popReturnsRule = &Rule{
		Name:       "liveness/pop",
		Sentence:   "Pop returns as soon as a pod is ready to be popped.",
		invariant:  true,
		Symptoms:   []string{"blocked"},
		precedence: checkedLast,
		checkPop: func(p *pass, pop popResult) {
			p.countChecks(len(pop.versions))
			if !p.draining && p.cameBackEmpty(pop) {
				p.report("blocked", "pop", p.wantedPod(), "nothing")
			}
		},
		checkState: func(p *pass) {
			if !p.draining && p.popAsleep() {
				p.report("blocked", "pop", p.wantedPod(), "still blocked")
			}
		},
	}

	drainRule = &Rule{
		Name:       "liveness/drain",
		Sentence:   "Once no PreEnqueue plugin holds a pod back and every timer has fired, each remaining pod can be popped exactly once.",
		invariant:  true,
		Symptoms:   []string{"stuck", "leftover"},
		precedence: checkedLast,
		OmitsDrain: true,
		checkPop: func(p *pass, pop popResult) {
			switch {
			case !p.draining:
			case p.cameBackEmpty(pop):
				p.reportStuck("nothing")
			case pop.mismatch != nil && pop.mismatch.Reason == model.NotPoppable:
				p.report("leftover", drainPop, pop.mismatch.Want, pop.mismatch.Got)
			case len(pop.versions) > 0:
				p.countChecks(1)
			}
		},
		checkState: func(p *pass) {
			if p.draining && p.popAsleep() {
				p.reportStuck("still blocked")
			}
		},
	}

	closeRule = &Rule{
		Name:      "liveness/close",
		Sentence:  "Closing the queue makes a blocked Pop return.",
		nonFatal:  true,
		invariant: true,
		Symptoms:  []string{"blocked"},
		checkEnd: func(p *pass, end *observation.Ending) {
			if end.PopAtClose {
				p.countChecks(1)
			}
			if end.PopBlocked && !p.diverged {
				p.report("blocked", "pop after Close", "a return", "still blocked")
			}
		},
	}
)

const drainPop = "pop in the final drain"

func (p *pass) reportStuck(got string) {
	_, advice := p.model.Overdue()
	p.reportAs("stuck", Violation{About: drainPop, Want: p.wantedPod(), Got: got, Details: advice})
}

func (p *pass) cameBackEmpty(pop popResult) bool { return len(pop.versions) == 0 && p.model.Poppable() }
func (p *pass) popAsleep() bool                  { return p.after.Popping && p.model.Poppable() }

// wantedPod describes the pod that a pop should have returned, for the message of a violation.
func (p *pass) wantedPod() string {
	if want, _ := p.model.Overdue(); want != "" {
		return want
	}
	for _, pod := range p.pods {
		if p.model.Pod(pod.Name).Places == 1<<trace.Active && p.podBefore(pod.Name).Places.Has(trace.Backoff) {
			return fmt.Sprintf("%s (%s; it is now %s)", pod.Name, p.backoffEnd(pod.Name), formatTime(p.model.Now()))
		}
	}
	return "a pod"
}
