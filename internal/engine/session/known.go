package session

import (
	"context"
	"math"
	"path/filepath"
	"slices"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/finding"
)

// entry is a known finding. One that was given by its id alone has no file.
type entry struct {
	File
	// clean says that its trace ran and did not fail.
	clean bool
	// loose says that it has needs, and that they do not hold for this run.
	loose bool
}

// accept enters a known finding.
func (s *Session) accept(id string, file File) *fault {
	f := &fault{known: &entry{File: file}, shrinksLeft: mostShrinks}
	if file.Needs != nil {
		f.known.loose = s.opts.Fuzzing || !learntFor(file.Needs.Flags, s.shapingFlags())
		if !f.known.loose {
			f.needs = file.Needs.Pattern
		}
	}
	fam := s.family(id)
	fam.faults = slices.Insert(fam.faults, len(fam.faults)-len(fam.ways()), f)
	return f
}

// shapingFlags returns those that decide which traces are generated.
func (s *Session) shapingFlags() []string {
	scope := s.opts.Scope
	scope.Skip = nil
	return scope.Flags()
}

// learntFor reports whether what one run learnt holds for another. Other traces
// reach a fault in other ways, so the first must have tried all that the second does.
func learntFor(learnt, run []string) bool {
	return slices.Equal(run, slices.DeleteFunc(slices.Clone(learnt), func(flag string) bool {
		return (flag == "--all-features" || flag == "--race") && !slices.Contains(run, flag)
	}))
}

// isNew reports whether the sightings that fit no known fault are too many to be
// rare ways to one. A way that a run of n traces never saw is taken to show in
// at most rareWays of n; chance must be unlikely to give so many at that rate.
func (s *Session) isNew(fam *family) bool {
	const rareWays, unlikely = 10, 0.01
	// Stored traces are no random draws, so even the shortest run may have a few such sightings.
	const fewestExpected = 0.5
	learnt := math.MaxInt
	for _, f := range fam.faults {
		if f.known != nil && f.known.Needs != nil {
			learnt = min(learnt, f.known.Needs.Traces)
		}
	}
	expected := max(rareWays*float64(s.tally.Traces)/float64(learnt), fewestExpected)
	return learnt == math.MaxInt || fam.proven || chanceOf(fam.unexplained, expected) < unlikely
}

// chanceOf bounds the chance of n or more events where some are expected, by Chernoff's bound on a Poisson tail.
func chanceOf(n int, expected float64) float64 {
	k := float64(n)
	if k <= expected {
		return 1
	}
	return math.Exp(k - expected + k*math.Log(expected/k))
}

// checkKnown replays a known finding. One without an id, which has no fault, stands for whatever it finds.
func (s *Session) checkKnown(ctx context.Context, r Runner, file File, f *fault) error {
	id := file.Trace.Finding
	if rule := check.Of(id); rule != nil && s.beyond(rule) != "" {
		s.skip(file, s.beyond(rule))
		return nil
	}
	if s.skips(id) {
		s.skip(file, "the run skips "+check.Of(id).Name)
		return nil
	}
	result, err := s.Replay(ctx, r, file, true)
	if err != nil || result.Skipped != "" || ctx.Err() != nil {
		return err
	}
	var others []finding.Violation
	for _, v := range result.Violations {
		if id == "" || v.ID == id {
			s.confirm(file, f, v, result.Frames)
		} else {
			others = append(others, v)
		}
	}
	if len(others) == len(result.Violations) {
		s.doubt(file, f)
	}
	return s.Record(ctx, r, others)
}

// confirm notes that the trace of a known finding still fails.
func (s *Session) confirm(file File, f *fault, v finding.Violation, frames []finding.Frame) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f == nil {
		f = s.accept(v.ID, File{Path: file.Path, Trace: file.Trace})
	}
	// It cannot need what its own trace lacks, as it might seem to after an edit.
	f.needs = f.needs.With(v.Marks)
	f.best, f.shrinksLeft = &best{Finding: describe(v, frames), marks: v.Marks}, 0
}

// doubt notes that the trace of a known finding did not fail.
func (s *Session) doubt(file File, f *fault) {
	if len(s.opts.Scope.Without) > 0 {
		s.skip(file, "it does not fail, perhaps for want of a step that is left out of the drain")
		return
	}
	if file.Trace.HasTurns() && !s.profile.TakesTurns {
		s.skip(file, "it does not fail, and its turns need conform's --race")
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if f == nil {
		f = s.accept(filepath.Base(file.Path), file)
	}
	f.known.clean = true
}
