package check

import (
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
)

// The rules about concurrency.
var (
	// RaceOutcome is the rule that the result of a batch matches some order of its steps.
	RaceOutcome = &Rule{
		Name:      "race/outcome",
		Sentence:  "Concurrent steps have the same result as running them one by one in some order. A concurrent Pop may return any pod that is ready, and may fail once if another step removes that pod.",
		invariant: true,
		Symptoms:  []string{"pod-lost", "pop-asleep", "update-lost", "delete-lost", "backoff-skipped", "gauges", "unexplained"},
		Needs:     capability.Concurrency,
		checkBatch: func(p *pass, e orderSearch) {
			p.countChecks(1)
			switch noOrderAllowsPop := !e.found && len(e.violations) == 0; {
			case len(e.stale) > 0 && (!e.stale[0].Popped || noOrderAllowsPop):
				pod := e.stale[0]
				p.reportPod(pod.Pod, "update-lost", "pod "+pod.Pod, fmt.Sprint("version ", pod.Latest), fmt.Sprint("version ", pod.Held))
			case e.found && len(e.violations) > 0:
				wrong := e.violations[0]
				wrong.GaugeRule = RuleName(wrong.ID)
				p.reportAs("gauges", wrong)
			case e.found:
			case noOrderAllowsPop:
				p.report("unexplained", "pop", "a pod that could be popped in some order of the steps", "a different pod")
			default:
				i, symptom := e.mostInformative()
				p.reportAs(symptom, e.violations[i])
			}
		},
	}

	// DataRace is the rule against data races. A worker cannot read its own race reports,
	// so the supervising process puts the names of the two racing functions into the id.
	DataRace = &Rule{
		Name:       "race/data",
		Sentence:   "Go's race detector reports no data race.",
		nonFatal:   true,
		invariant:  true,
		anyTarget:  true,
		Needs:      capability.RaceDetector,
		precedence: checkedLast,
		OmitsDrain: true,
		checkEnd: func(p *pass, end *observation.Ending) {
			if end.Raced {
				p.reportCrash("reported", &observation.Crash{What: "a data race; the detector printed its stacks"})
			}
			p.countChecks(1)
		},
	}
)

// RaceReported is the id of a data race before the names of the two racing functions are known.
var RaceReported = DataRace.ID("reported")

// mostInformative picks the violation to report when no order of a batch fits, and the symptom of race/outcome to report it as.
func (e orderSearch) mostInformative() (index int, symptom string) {
	type candidate struct{ id, symptom string }
	// A blocked pop comes first: it is checked last, so its order got every pod's place right.
	candidates := []candidate{{popReturnsRule.ID("blocked"), "pop-asleep"}, {onePlaceRule.ID("lost"), "pod-lost"}}
	if e.crossed {
		candidates = append(candidates, candidate{onePlaceRule.ID("ghost"), "delete-lost"}, candidate{backoffRule.ID("early"), "backoff-skipped"})
	}
	for _, t := range candidates {
		if i := slices.IndexFunc(e.violations, func(v Violation) bool { return v.ID == t.id }); i >= 0 {
			return i, t.symptom
		}
	}
	return 0, "unexplained"
}

// Explains reports whether serial, a violation found by running a batch's steps one by one, is the cause of the batch's violation.
// A wrong gauge can explain only a wrong reading of the same gauge.
func Explains(serial, concurrent Violation) bool {
	if serial.OnlyReading {
		return concurrent.ID == RaceOutcome.ID("gauges") && serial.About == concurrent.About
	}
	return EndsTrace(serial) && Of(serial.ID) != RaceOutcome
}
