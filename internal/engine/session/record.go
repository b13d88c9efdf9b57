package session

import (
	"context"

	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/report"
)

// The shrinker can get stuck on a long or rarely failing trace where it would
// not on another, so such a finding is shrunk again when it is next seen.
const (
	mostShrinks = 6
	shortEnough = 6
)

// best is the finding with the best trace so far for one id.
type best struct {
	report.Finding
	// rare says that the trace fails too seldom to be replayed with confidence.
	rare bool
	// shrinksLeft counts down. It is zero while a shrink runs.
	shrinksLeft int
}

func (f *best) settled() bool { return f.shrinksLeft == 0 || f.Steps <= shortEnough && !f.rare }

func (f *best) betterThan(other *best) bool {
	if f.rare != other.rare {
		return other.rare
	}
	return f.Steps <= other.Steps
}

// Settled returns the ids of which the session wants no further sighting.
func (s *Session) Settled() (ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids = s.skippedIDs()
	for id, f := range s.findings {
		if f.settled() {
			ids = append(ids, id)
		}
	}
	return ids
}

// Record shrinks each violation whose id is not settled. When the context ends, it keeps what it has.
func (s *Session) Record(ctx context.Context, r Runner, violations []finding.Violation) {
	for _, v := range violations {
		if s.skips(v.ID) {
			continue
		}
		if left := s.claim(v); left > 0 {
			s.keep(s.minimize(ctx, r, v), left-1)
		}
	}
}

// claim takes the shrinks that are left for a violation's id. A new one is entered as it is.
func (s *Session) claim(v finding.Violation) (left int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch f := s.findings[v.ID]; {
	case f == nil:
		s.findings[v.ID] = &best{Finding: describe(v, nil), rare: true}
		if left = mostShrinks; hangs(v.ID) {
			left = 1 // Each try costs a whole wait.
		}
	case !f.settled():
		left, f.shrinksLeft = f.shrinksLeft, 0
	}
	return left
}

func (s *Session) keep(f *best, shrinksLeft int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.betterThan(s.findings[f.ID]) {
		s.findings[f.ID] = f
	}
	s.findings[f.ID].shrinksLeft = shrinksLeft
}
