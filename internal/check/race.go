package check

import (
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
)

// The rules of steps that run at once.
var (
	RaceOutcome = &Rule{
		Name:      "race/outcome",
		Sentence:  "Steps that run at once end as some order of them would, except that a pop among them may take any poppable pod, and may have to be called twice if another step takes its pod away.",
		Invariant: true,
		Symptoms:  []string{"pod-lost", "pop-asleep", "update-lost", "delete-lost", "backoff-skipped", "gauges", "unexplained"},
		Needs:     capability.Concurrency,
		Batch: func(p *Pass, e Explanation) {
			p.Checked(1)
			switch noOrderAllowsPop := !e.Found && len(e.Violations) == 0; {
			case len(e.Stale) > 0 && (!e.Stale[0].Popped || noOrderAllowsPop):
				pod := e.Stale[0]
				p.ReportOf(pod.Pod, "update-lost", "pod "+pod.Pod, fmt.Sprint("version ", pod.Latest), fmt.Sprint("version ", pod.Held))
			case e.Found && len(e.Violations) > 0:
				p.adopt("gauges", e.Violations[0])
			case e.Found:
			case noOrderAllowsPop:
				p.Report("unexplained", "pop", "a pod that some order makes poppable", "another")
			default:
				i, symptom := e.mostTelling()
				p.adopt(symptom, e.Violations[i])
			}
		},
	}

	// A process cannot read its own race reports, so only a supervisor can name the two places in the id.
	DataRace = &Rule{
		Name:       "race/data",
		Sentence:   "Go's race detector reports nothing.",
		Harmless:   true,
		Invariant:  true,
		AnyTarget:  true,
		Needs:      capability.RaceDetector,
		Precedence: Consequence,
		OmitsDrain: true,
		End: func(p *Pass, end *observation.Ending) {
			if end.Raced {
				p.objectToCrash("reported", &observation.Crash{What: "a data race; the detector printed its stacks"})
			}
			p.Checked(1)
		},
	}
)

// RaceReported is the id of a data race whose places have not been named.
var RaceReported = DataRace.ID("reported")

// mostTelling returns which of the objections to every order to report, and as what.
func (e Explanation) mostTelling() (index int, symptom string) {
	type telling struct{ id, symptom string }
	// An order that fails only on the pop explains all the rest.
	tellings := []telling{{PopReturns.ID("blocked"), "pop-asleep"}, {OnePlace.ID("lost"), "pod-lost"}}
	if e.Crossed {
		tellings = append(tellings, telling{OnePlace.ID("ghost"), "delete-lost"}, telling{Backoff.ID("early"), "backoff-skipped"})
	}
	for _, t := range tellings {
		if i := slices.IndexFunc(e.Violations, func(v Violation) bool { return v.ID == t.id }); i >= 0 {
			return i, t.symptom
		}
	}
	return 0, "unexplained"
}

// adopt makes another rule's objection this one's.
func (p *Pass) adopt(symptom string, v Violation) {
	v.ID, v.OnlyReading = p.rule.ID(symptom), false
	p.violations = append(p.violations, v)
}

// Explains reports whether a finding of some steps in sequence is the fault behind a finding of the same steps at once.
// A wrong gauge explains only that gauge, and no lost pod.
func Explains(serial, concurrent Violation) bool {
	if serial.OnlyReading {
		return concurrent.ID == RaceOutcome.ID("gauges") && serial.About == concurrent.About
	}
	return EndsTrace(serial) && Of(serial.ID) != RaceOutcome
}
