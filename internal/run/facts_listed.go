package run

import (
	"slices"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// listingHistory is what a target listed after each step of a run. It beats a second run of the
// model, which cannot know how the target took the choices that the contract leaves open.
type listingHistory struct {
	listings []observation.Listing
	// outsiders holds the indexes of the steps that have the mark outsiderFails.
	outsiders []int
}

// Before notes some steps that the model is about to take at once.
func (h *listingHistory) Before(m model.Reference, steps []trace.Step) {
	for i, step := range steps {
		if failsBesideGroup(m, step) {
			h.outsiders = append(h.outsiders, len(h.listings)+i)
		}
	}
}

// After notes what the target listed after those steps.
func (h *listingHistory) After(steps int, listing observation.Listing) {
	for i := 0; i < steps && len(h.listings) < longestForFacts; i++ {
		h.listings = append(h.listings, listing)
	}
}

// Covers reports whether the history is long enough to describe a trace.
func (h *listingHistory) Covers(t trace.Trace) bool { return len(h.listings) >= len(t.Steps) }

// Of is [Of] for a trace that the history covers. It is told the indexes of the steps that did nothing.
func (h *listingHistory) Of(t trace.Trace, idle []int, pods []string) check.Facts {
	var earlier observation.Listing
	return gather(t, pods, func(i int) ([]fact, bool) {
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
		marks := between(before, step, after)
		if slices.Contains(h.outsiders, i) {
			marks = append(marks, fact{Word: outsiderFails})
		}
		return marks, slices.Contains(idle, i)
	})
}

// placeIn prefers a pool, since an attempt that is listed beside it is that of a deleted pod with the same name.
func placeIn(listing observation.Listing, pod string) (place trace.Place) {
	for _, member := range listing.Of(pod) {
		if place == trace.Gone || place == trace.InFlight {
			place = member.Place
		}
	}
	return place
}
