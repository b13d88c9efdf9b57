package check

import (
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/trace"
)

// The rules of when time moves a pod.
var (
	Backoff = &Rule{
		Name:     "timing/backoff",
		Sentence: "A pod backs off until it is due, and no more than a second longer.",
		Symptoms: []string{"early", "late"},
		Needs:    profile.Listing | profile.Backoff,
		Pod: func(p *Pass, s *Sighting) {
			switch {
			case !s.diverted() || s.pastGates():
			case s.Got.Place == trace.Active:
				p.objectTo(s, "early")
			case s.Got.Place == trace.Backoff:
				p.objectTo(s, "late")
			}
		},
	}

	Timeout = &Rule{
		Name:     "timing/timeout",
		Sentence: "Time wakes a parked pod, gated or not, after the timeout and no more than 30 seconds later.",
		Symptoms: []string{"early", "late"},
		Needs:    profile.Listing | profile.Timeout,
		Pod: func(p *Pass, s *Sighting) {
			switch {
			case s.left() && s.timed():
				p.objectTo(s, "early")
			case s.missedTimeout():
				p.objectTo(s, "late")
			}
		},
	}
)

func (s *Sighting) missedTimeout() bool { return s.stayed() && s.timed() && s.Got.Place.Parked() }
