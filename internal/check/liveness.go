package check

import (
	"fmt"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules that nothing waits for ever.
var (
	PopReturns = &Rule{
		Name:       "liveness/pop",
		Sentence:   "Pop returns as soon as there is a pod to pop.",
		Invariant:  true,
		Symptoms:   []string{"blocked"},
		Precedence: Consequence,
		Pop: func(p *Pass, pop Popped) {
			p.Checked(len(pop.Versions))
			if !p.Draining && p.cameBackEmpty(pop) {
				p.Report("blocked", "pop", p.wantedPod(), "nothing")
			}
		},
		State: func(p *Pass) {
			if !p.Draining && p.popAsleep() {
				p.Report("blocked", "pop", p.wantedPod(), "still blocked")
			}
		},
	}

	Drain = &Rule{
		Name:       "liveness/drain",
		Sentence:   "Once every gate is open and every timer has run, each pod can be popped exactly once.",
		Invariant:  true,
		Symptoms:   []string{"stuck", "leftover"},
		Precedence: Consequence,
		OmitsDrain: true,
		Pop: func(p *Pass, pop Popped) {
			switch {
			case !p.Draining:
			case p.cameBackEmpty(pop):
				p.reportStuck("nothing")
			case pop.Mismatch != nil && pop.Mismatch.Reason == model.NotPoppable:
				p.Report("leftover", drainPop, pop.Mismatch.Want, pop.Mismatch.Got)
			case len(pop.Versions) > 0:
				p.Checked(1)
			}
		},
		State: func(p *Pass) {
			if p.Draining && p.popAsleep() {
				p.reportStuck("still blocked")
			}
		},
	}

	CloseReleases = &Rule{
		Name:      "liveness/close",
		Sentence:  "Closing the queue releases a blocked pop.",
		Harmless:  true,
		Invariant: true,
		Symptoms:  []string{"blocked"},
		End: func(p *Pass, end *observation.Ending) {
			if end.PopAtClose {
				p.Checked(1)
			}
			if end.PopBlocked && !p.Diverged {
				p.Report("blocked", "pop after Close", "a return", "still blocked")
			}
		},
	}
)

const drainPop = "pop in the final drain"

func (p *Pass) reportStuck(got string) {
	_, advice := p.Model.Overdue()
	p.adopt("stuck", Violation{About: drainPop, Want: p.wantedPod(), Got: got, Details: advice})
}

func (p *Pass) cameBackEmpty(pop Popped) bool { return len(pop.Versions) == 0 && p.Model.Poppable() }
func (p *Pass) popAsleep() bool               { return p.After.Popping && p.Model.Poppable() }

// wantedPod says what a pop should have returned.
func (p *Pass) wantedPod() string {
	if want, _ := p.Model.Overdue(); want != "" {
		return want
	}
	for _, pod := range p.Pods {
		if p.Model.Pod(pod.Name).Places == 1<<trace.Active && p.earlier(pod.Name).Places.Has(trace.Backoff) {
			return fmt.Sprintf("%s (%s; it is now %s)", pod.Name, p.backoffEnd(pod.Name), spell(p.Model.Now()))
		}
	}
	return "a pod"
}
