package check

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The rules of where a pod is.
var (
	OnePlace = &Rule{
		Name:      "membership/one-place",
		Sentence:  "A known pod is in exactly one place, and a deleted pod is in no pool.",
		Invariant: true,
		Symptoms:  []string{"lost", "doubled", "ghost", "misplaced"},
		Needs:     capability.Listing,
		Pop: func(p *Pass, pop Popped) {
			p.Checked(len(pop.Versions))
			p.objectToPop(pop, model.PoppedTwice, "doubled")
			p.objectToPop(pop, model.PoppedDeleted, "ghost")
		},
		Pod: func(p *Pass, s *Misplacement) {
			switch {
			case s.doubled() && !s.Want.Place.OnNode():
				p.objectTo(s, "doubled")
			case s.wrongExistence() && s.Want.Place == trace.Gone:
				p.objectTo(s, "ghost")
			case s.wrongExistence():
				p.objectTo(s, "lost")
			case s.diverted() && !s.pastGates() && s.Got.Place == trace.Unschedulable:
				p.objectTo(s, "misplaced")
			}
		},
	}

	InFlight = &Rule{
		Name:      "membership/in-flight",
		Sentence:  "A pod is in flight from its pop until its attempt ends, and no longer.",
		Invariant: true,
		Symptoms:  []string{"leaked", "forgotten"},
		Needs:     capability.InFlightListing,
		Pod: func(p *Pass, s *Misplacement) {
			switch {
			case s.forgotten():
				p.objectTo(s, "forgotten")
			case s.leaked():
				p.objectTo(s, "leaked")
			}
		},
	}

	Gates = &Rule{
		Name:     "membership/gates",
		Sentence: "The gates run when a pod is about to become poppable, and a closed one holds it.",
		Symptoms: []string{"skipped", "needless", "wrong-blame"},
		Needs:    capability.Listing | capability.Gates,
		Pod: func(p *Pass, s *Misplacement) {
			switch {
			case s.pastGates():
				p.objectTo(s, "skipped")
			case s.diverted() && s.Got.Place == trace.Gated:
				p.objectTo(s, "needless")
			case s.wrongBlame():
				p.objectTo(s, "wrong-blame")
			}
		},
	}

	Wake = &Rule{
		Name:     "membership/wake",
		Sentence: "A failed pod stays parked until, and only until, something that concerns it happens.",
		Symptoms: []string{"missed", "needless"},
		Needs:    capability.Listing | capability.Parking,
		Pod: func(p *Pass, s *Misplacement) {
			switch {
			case s.timed() || s.ignoredActivation(): // Timeout and Activate report these.
			case s.stayed():
				p.objectTo(s, "missed")
			case s.roused():
				p.objectTo(s, "needless")
			}
		},
	}

	Activate = &Rule{
		Name:     "membership/activate",
		Sentence: "Activation sends a parked or backing-off pod to active.",
		Symptoms: []string{"ignored"},
		Needs:    capability.Listing | capability.Activation,
		Pod: func(p *Pass, s *Misplacement) {
			if s.ignoredActivation() {
				p.objectTo(s, "ignored")
			}
		},
	}
)

func (s *Misplacement) ignoredActivation() bool {
	return s.stayed() && s.Op == trace.Activate && s.Got.Place == s.From.Place && !s.missedTimeout()
}
