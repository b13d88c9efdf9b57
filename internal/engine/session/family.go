package session

import (
	"cmp"
	"slices"

	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/report"
)

const (
	// mostWays bounds the new findings of one id, since one fault can be reached in many ways.
	mostWays = 3
	// The shrinker can get stuck on a long or rarely failing trace where it would
	// not on another, so such a finding is shrunk again when it is next seen.
	mostShrinks = 6
	shortEnough = 6
	// staging is how many more steps a finding may take for the objects that plugins read, or for the calls that race.
	staging = 2
)

// family is the faults that share an id.
type family struct {
	faults []*fault
	// strays holds the sightings that fit no fault, and that there was no time to shrink.
	strays []marks.Set
	// unexplained counts the sightings that fit no known fault. Proven says that one was a file of the user's.
	unexplained int
	proven      bool
	// shrinks counts those spent on telling faults apart, and reshrinks all but the first. Busy says that one is running.
	shrinks, reshrinks int
	busy               bool
	// whole says that the family is not split into ways, as when each shrink is slow or uncertain.
	whole bool
}

// fault is one way to a finding: the sightings that have some marks.
type fault struct {
	needs marks.Pattern
	// known is set for a fault that is accepted. Its needs do not change with what is seen.
	known *entry
	// best is nil until the fault has been seen.
	best        *best
	shrinksLeft int
}

// best is the finding with the best trace so far.
type best struct {
	report.Finding
	marks marks.Set
	// rare says that the trace fails too seldom to be replayed with confidence.
	rare bool
}

func (b *best) betterThan(other *best) bool {
	switch {
	case other == nil:
		return true
	case b.rare != other.rare:
		return other.rare
	default:
		// Of two that fail reliably the first stays, as the one that the shrinker had most freedom with.
		return b.Steps < other.Steps || b.Steps == other.Steps && other.rare
	}
}

func (f *fault) settled() bool {
	return f.best != nil && (f.shrinksLeft == 0 || f.best.short() && !f.best.rare)
}

func (b *best) short() bool {
	staged := b.Plugin != "" || b.Interleaving() != ""
	return b.Steps <= shortEnough || staged && b.Steps <= shortEnough+staging
}

// offer keeps a trace of the fault, if it is the best.
func (f *fault) offer(b *best) {
	if f.known == nil {
		f.needs = f.needs.With(b.marks)
	}
	if f.best != nil && !f.best.rare && !b.rare && b.Steps == f.best.Steps {
		f.shrinksLeft = 0 // Two shrinks that end alike are seldom both stuck.
	}
	if b.betterThan(f.best) {
		f.best = b
	}
}

// akin reports whether a shrunk trace is much like the fault's own: it breaks on
// the same occasion, and one has all the kinds of step of the other.
func (f *fault) akin(b *best) bool {
	if f.best.rare || b.rare {
		return true // Such a trace shrinks badly, so it says little.
	}
	ours, theirs := f.best.marks, b.marks
	sameOccasion := len(ours.Occasions().And(theirs)) > 0 || len(ours.Occasions())+len(theirs.Occasions()) == 0
	return sameOccasion && (ours.Kinds().Within(theirs) || theirs.Kinds().Within(ours))
}

// fit returns the first fault that a sighting fits, or nil. The known ones come first.
func (fam *family) fit(sighting marks.Set) *fault {
	i := slices.IndexFunc(fam.faults, func(f *fault) bool { return f.needs.Fits(sighting) })
	if i < 0 {
		return nil
	}
	return fam.faults[i]
}

// ways returns the faults that are not known.
func (fam *family) ways() []*fault {
	return slices.DeleteFunc(slices.Clone(fam.faults), func(f *fault) bool { return f.known != nil })
}

func (fam *family) full() bool {
	n := len(fam.ways())
	return n >= mostWays || fam.whole && n > 0
}

// nearest returns the fault of which a sighting lacks least.
func nearest(faults []*fault, sighting marks.Set) *fault {
	return slices.MinFunc(faults, func(a, b *fault) int {
		return cmp.Compare(len(a.needs.Lacks(sighting)), len(b.needs.Lacks(sighting)))
	})
}

// absorb takes a sighting for one more of the nearest fault that is not known.
func (fam *family) absorb(sighting marks.Set) *fault {
	f := nearest(fam.ways(), sighting)
	f.needs = f.needs.With(sighting)
	return f
}

// place enters a sighting that fits no fault, with the trace that it shrank to.
func (fam *family) place(sighting marks.Set, shrunk *best) *fault {
	candidates := slices.DeleteFunc(fam.ways(), func(f *fault) bool { return !f.akin(shrunk) })
	if len(candidates) == 0 && fam.full() {
		candidates = fam.ways()
	}
	if len(candidates) == 0 {
		candidates = []*fault{{needs: marks.PatternOf(sighting), shrinksLeft: mostShrinks - 1}}
		fam.faults = append(fam.faults, candidates...)
	}
	f := nearest(candidates, shrunk.marks)
	f.needs = f.needs.With(sighting)
	f.offer(shrunk)
	fam.strays = slices.DeleteFunc(fam.strays, func(stray marks.Set) bool { return fam.fit(stray) != nil })
	return f
}

// learnt returns a copy in which every sighting so far fits a fault.
func (fam *family) learnt() *family {
	all := *fam
	all.faults = nil
	for _, f := range fam.faults {
		clone := *f
		all.faults = append(all.faults, &clone)
	}
	for _, stray := range fam.strays {
		if all.fit(stray) == nil && len(all.ways()) > 0 {
			all.absorb(stray)
		}
	}
	return &all
}
