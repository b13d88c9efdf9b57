package session

import (
	"context"
	"slices"

	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/marks"
)

// Telling the faults of an id apart may take some shrinks at once, and one more for each so many traces.
const firstShrinks, tracesPerShrink = 4, 200

// With concurrent steps a shrink costs as much as a thousand traces. So any but the first of an id waits for that many, and leaves time to search.
const tracesPerRacyShrink = 1000

// Settled returns the sightings of which the session wants no more.
func (s *Session) Settled() marks.Filter {
	s.mu.Lock()
	defer s.mu.Unlock()
	filter := marks.Filter{}
	for _, id := range s.skippedIDs() {
		filter[id] = []marks.Pattern{{}}
	}
	for id, fam := range s.families {
		// Until they count as new, each sighting that no known fault explains is evidence.
		counted := s.isNew(fam)
		for _, f := range fam.faults {
			if f.settled() && (f.known != nil || counted) {
				filter[id] = append(filter[id], f.needs)
			}
		}
	}
	return filter
}

// Record takes in violations, and shrinks each that may show a fault better or show another.
// When the context ends, it keeps what it has. An error is a fault of the adapter or of the suite.
func (s *Session) Record(ctx context.Context, r Runner, violations []finding.Violation) error {
	for _, v := range violations {
		job := s.claim(v)
		if job == nil {
			continue
		}
		shrunk, err := s.minimize(ctx, r, v, job.keeps)
		s.mu.Lock()
		job.finish(shrunk)
		s.families[v.ID].busy = false
		s.mu.Unlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// shrinkJob says which variants of a sighting still stand for it, and takes the outcome.
type shrinkJob struct {
	keeps  func(marks.Set) bool
	finish func(*best)
}

// claim enters a sighting, and returns a job if it is to be shrunk.
func (s *Session) claim(v finding.Violation) *shrinkJob {
	if s.skips(v.ID) {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	fam := s.family(v.ID)
	f := fam.fit(v.Marks)
	if f == nil || f.known == nil {
		fam.unexplained++
	}
	rationed := s.opts.Scope.Concurrent && fam.reshrinks >= s.tally.Traces/tracesPerRacyShrink
	switch {
	case f != nil:
	case len(fam.ways()) == 0:
		return fam.first(v)
	case fam.full():
		f = fam.absorb(v.Marks)
	case fam.busy || rationed || fam.shrinks >= firstShrinks+s.tally.Traces/tracesPerShrink:
		fam.strays = append(fam.strays, v.Marks)
		return nil
	default:
		fam.shrinks, fam.reshrinks, fam.busy = fam.shrinks+1, fam.reshrinks+1, true
		return &shrinkJob{fam.fitsNone(), func(b *best) { fam.place(v.Marks, b) }}
	}
	if rationed && f.best != nil {
		return nil
	}
	return fam.again(f, v)
}

// first enters the first sighting that is not known as it is, so that a report has it meanwhile.
func (fam *family) first(v finding.Violation) *shrinkJob {
	keeps := fam.fitsNone()
	f := fam.place(v.Marks, unshrunk(v))
	if hangs(v.ID) {
		f.shrinksLeft = 0 // Each try costs a whole wait.
	}
	fam.busy = true
	return &shrinkJob{keeps, f.offer}
}

// again shrinks one more sighting of a fault, unless the fault has a good trace.
func (fam *family) again(f *fault, v finding.Violation) *shrinkJob {
	if f.best == nil {
		f.best = unshrunk(v)
	}
	if fam.busy || f.settled() {
		return nil
	}
	f.shrinksLeft, fam.reshrinks, fam.busy = f.shrinksLeft-1, fam.reshrinks+1, true
	if hangs(v.ID) {
		f.shrinksLeft = 0
	}
	needs := f.needs
	if fam.whole && len(fam.faults) == 1 && f.known == nil {
		needs = marks.Pattern{}
	}
	return &shrinkJob{needs.Fits, f.offer}
}

// fitsNone keeps a sighting from shrinking into a fault that the family has now.
func (fam *family) fitsNone() func(marks.Set) bool {
	var all []marks.Pattern
	for _, f := range fam.faults {
		all = append(all, f.needs)
	}
	return func(m marks.Set) bool {
		return !slices.ContainsFunc(all, func(needs marks.Pattern) bool { return needs.Fits(m) })
	}
}

// Adopt enters the violations of a file as they are, keeping the shortest trace of each id
// that no known fault explains. That hides no fault, since a replay shows every file.
func (s *Session) Adopt(ctx context.Context, r Runner, file File, result finding.Result) {
	// Each trait that is tried costs a run of the trace.
	const longestExplained = 200
	for _, v := range result.Violations {
		b := &best{Finding: describe(v, result.Frames), marks: v.Marks}
		b.File = file.Path
		if b.Steps <= longestExplained {
			b.Trait = s.explainingTrait(ctx, r, v)
		}
		s.adopt(b)
	}
}

func (s *Session) adopt(b *best) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fam := s.family(b.ID)
	switch f := fam.fit(b.marks); {
	case f == nil:
		fam.proven, fam.whole = true, true
		fam.place(b.marks, b)
	case f.best == nil || b.Steps < f.best.Steps:
		f.offer(b)
	}
}
