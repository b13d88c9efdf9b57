package check

import (
	"github.com/queueconform/queueconform/internal/engine/profile"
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
		Needs:    profile.Updates | profile.Objects,
		Pop:      func(p *Pass, pop Popped) { p.objectToPop(pop, model.StaleVersion, "stale") },
	}
)

// objectToPop objects if the pop has that fault.
func (p *Pass) objectToPop(pop Popped, fault model.PopFault, symptom string) {
	if pop.Objection != nil && pop.Objection.Fault == fault {
		p.Report(symptom, "pop", pop.Objection.Want, pop.Objection.Got)
		v := &p.violations[len(p.violations)-1]
		for _, popped := range pop.Versions {
			v.Pods = append(v.Pods, popped.Name)
		}
	}
}
