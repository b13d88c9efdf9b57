package check

import (
	"fmt"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules of when time moves a pod.
var (
	Backoff = &Rule{
		Name:     "timing/backoff",
		Sentence: "A pod backs off until it is due, and no more than a second longer.",
		Symptoms: []string{"early", "late"},
		Needs:    capability.Listing | capability.Backoff,
		Pod: func(p *Pass, s *Misplacement) {
			switch {
			case !s.diverted() || s.pastGates():
			case s.Got.Place == trace.Active:
				p.objectToTiming(s, "early", "its backoff ends at "+spell(s.Want.Earliest))
			case s.Got.Place == trace.Backoff:
				p.objectToTiming(s, "late", p.backoffEnd(s.Want.Name))
			}
		},
	}

	Timeout = &Rule{
		Name:     "timing/timeout",
		Sentence: "Time wakes a parked pod, gated or not, after the timeout and no more than 30 seconds later.",
		Symptoms: []string{"early", "late"},
		Needs:    capability.Listing | capability.Parking | capability.Timeout,
		Pod: func(p *Pass, s *Misplacement) {
			switch {
			case s.roused() && s.timed():
				p.objectToTiming(s, "early", "it times out no sooner than "+spell(s.Want.Earliest))
			case s.missedTimeout():
				p.objectToTiming(s, "late", "it had to time out by "+spell(p.earlier(s.Want.Name).Latest))
			}
		},
	}
)

func (s *Misplacement) missedTimeout() bool { return s.stayed() && s.timed() && s.Got.Place.Parked() }

// objectToTiming objects to a pod's place, and gives the times that call for another.
func (p *Pass) objectToTiming(s *Misplacement, symptom, times string) {
	want := fmt.Sprintf("%s (%s; it is now %s)", wanted(s.Want.Places), times, spell(p.Model.Now()))
	p.ReportOf(s.Want.Name, symptom, "pod "+s.Want.Name, want, placesOf(s.entries))
}

// backoffEnd says when the backoff of a pod that should be out of it ended.
func (p *Pass) backoffEnd(name string) string {
	if was := p.earlier(name); was.Places.Has(trace.Backoff) {
		return "its backoff ended at " + spell(was.Earliest)
	}
	return "it owes no backoff"
}

// earlier returns a pod as the model had it before the step.
func (p *Pass) earlier(name string) model.Pod {
	if i := slices.IndexFunc(p.podsBefore, func(pod model.Pod) bool { return pod.Name == name }); i >= 0 {
		return p.podsBefore[i]
	}
	return model.Pod{}
}

// spell hides the ticks between steps.
func spell(at time.Duration) string { return at.Round(time.Millisecond).String() }
