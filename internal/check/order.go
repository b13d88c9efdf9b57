package check

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
)

// The rules of what a pop returns.
var (
	PopOrder = &Rule{
		Name:     "order/pop",
		Sentence: "Pop takes the best active pod or, failing that and if allowed, the first in backoff that did not err.",
		Symptoms: []string{"not-poppable", "out-of-turn", "wrong-tie"},
		Pop: func(p *Pass, pop Popped) {
			p.Checked(len(pop.Versions))
			if !p.Draining {
				p.objectToPop(pop, model.NotPoppable, "not-poppable")
			}
			p.objectToPop(pop, model.OutOfTurn, "out-of-turn")
			p.objectToPop(pop, model.WrongTie, "wrong-tie")
		},
	}

	Latest = &Rule{
		Name:     "order/latest",
		Sentence: "Pop returns the latest version of the pod.",
		Symptoms: []string{"stale"},
		Needs:    capability.Updates | capability.Objects,
		Pop:      func(p *Pass, pop Popped) { p.objectToPop(pop, model.StaleVersion, "stale") },
	}
)

// objectToPop objects if the pop has that fault.
func (p *Pass) objectToPop(pop Popped, fault model.MismatchReason, symptom string) {
	if pop.Mismatch != nil && pop.Mismatch.Reason == fault {
		p.Report(symptom, "pop", pop.Mismatch.Want, pop.Mismatch.Got)
		v := &p.violations[len(p.violations)-1]
		for _, popped := range pop.Versions {
			v.Pods = append(v.Pods, popped.Name)
		}
	}
}
