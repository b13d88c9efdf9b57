package run

import (
	"slices"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// usualSteps is enough steps for most generated traces, with their drain.
const usualSteps = 64

// listingHistory holds the target's listing after each step. It gives truer facts than a replay on the model, because the model
// cannot know what the target chose where the contract allows several outcomes.
type listingHistory struct {
	listings []observation.Listing
	// outsiders holds the indexes of the steps that have the fact outsiderFails.
	outsiders []int
	// factsOfSteps holds the facts of the first steps, which all violations of a trace share.
	factsOfSteps [][]fact
}

// before must be called with each step or batch before the model applies it.
func (h *listingHistory) before(m model.Reference, steps []trace.Step) {
	for i, step := range steps {
		if failsBesideGroup(m, step) {
			h.outsiders = append(h.outsiders, len(h.listings)+i)
		}
	}
}

// after records the listing that followed a step or a batch, once for each of its steps.
func (h *listingHistory) after(steps int, listing observation.Listing) {
	if h.listings == nil {
		h.listings = make([]observation.Listing, 0, usualSteps)
	}
	for i := 0; i < steps && len(h.listings) < maxStepsForFacts; i++ {
		h.listings = append(h.listings, listing)
	}
}

// covers reports whether the history has a listing for every step of t.
func (h *listingHistory) covers(t trace.Trace) bool { return len(h.listings) >= len(t.Steps) }

// facts is like [factsFromModel], but takes the places from the history. idle holds the indexes of the steps that did nothing.
func (h *listingHistory) facts(t trace.Trace, idle []int, pods []string) check.Facts {
	return gatherFacts(t, pods, func(i int) ([]fact, bool) {
		if i == len(h.factsOfSteps) {
			h.factsOfSteps = append(h.factsOfSteps, h.factsOfStep(t.Steps, i))
		}
		return h.factsOfSteps[i], slices.Contains(idle, i)
	})
}

func (h *listingHistory) factsOfStep(steps []trace.Step, i int) []fact {
	var earlier observation.Listing
	first := i
	for first > 0 && steps[first].Concurrent {
		first--
	}
	if first > 0 {
		earlier = h.listings[first-1]
	}
	moves := make([]move, 0, 8)
	follow := func(pod string) {
		moves = append(moves, move{pod, placeIn(earlier, pod), placeIn(h.listings[i], pod)})
	}
	for _, member := range earlier {
		follow(member.Name)
	}
	for _, member := range h.listings[i] {
		if len(earlier.Of(member.Name)) == 0 {
			follow(member.Name)
		}
	}
	if aboutOnePod(steps[i]) && len(earlier.Of(steps[i].Pod)) == 0 {
		follow(steps[i].Pod)
	}
	facts := factsOfMoves(steps[i], moves)
	if slices.Contains(h.outsiders, i) {
		facts = append(facts, fact{Word: outsiderFails})
	}
	return facts
}

// placeIn returns a pod's place in a listing. If the name is both in flight and in a pool, the pool wins: the attempt belongs to a
// deleted pod that had the same name.
func placeIn(listing observation.Listing, pod string) (frame trace.Place) {
	for _, member := range listing.Of(pod) {
		if frame == trace.Gone || frame == trace.InFlight {
			frame = member.Place
		}
	}
	return frame
}
