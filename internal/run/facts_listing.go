package run

import (
	"slices"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// listingHistory holds the target's listing after each step. It gives truer facts than a replay on the model, because the model
// cannot know what the target chose where the contract allows several outcomes.
type listingHistory struct {
	listings []observation.Listing
	// outsiders holds the indexes of the steps that have the fact outsiderFails.
	outsiders []int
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
	for i := 0; i < steps && len(h.listings) < maxStepsForFacts; i++ {
		h.listings = append(h.listings, listing)
	}
}

// covers reports whether the history has a listing for every step of t.
func (h *listingHistory) covers(t trace.Trace) bool { return len(h.listings) >= len(t.Steps) }

// facts is like [factsFromModel], but takes the places from the history. idle holds the indexes of the steps that did nothing.
func (h *listingHistory) facts(t trace.Trace, idle []int, pods []string) check.Facts {
	var earlier observation.Listing
	return gatherFacts(t, pods, func(i int) ([]fact, bool) {
		step := t.Steps[i]
		if i > 0 && !step.Concurrent {
			earlier = h.listings[i-1]
		}
		before, after := map[string]trace.Place{}, map[string]trace.Place{}
		follow := func(pod string) { before[pod], after[pod] = placeIn(earlier, pod), placeIn(h.listings[i], pod) }
		for _, listing := range []observation.Listing{earlier, h.listings[i]} {
			for _, member := range listing {
				follow(member.Name)
			}
		}
		if aboutOnePod(step) {
			follow(step.Pod)
		}
		facts := factsOfMoves(before, step, after)
		if slices.Contains(h.outsiders, i) {
			facts = append(facts, fact{Word: outsiderFails})
		}
		return facts, slices.Contains(idle, i)
	})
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
