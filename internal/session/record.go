package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
)

// Each id gets a few ways at once. Beyond those, the run spends one shrink on further ways for each so many traces, which leaves time to search.
const firstWays, tracesPerShrink = 4, 100

// With concurrent steps a shrink costs as much as a thousand traces. So any but the first of an id waits for that many, and leaves time to search.
const tracesPerRacyShrink = 1000

// mostWaiting bounds the failures that are kept while another of their class is shrunk.
const mostWaiting = 20

// Settled returns the failures of which the session wants no more.
func (s *Session) Settled() check.Filter {
	s.mu.Lock()
	defer s.mu.Unlock()
	filter := s.skippedRules()
	for _, fam := range s.families {
		for _, p := range fam.settled() {
			p.SharedOnly = p.SharedOnly || s.base != nil && fam.status == report.Known && fam.entry == nil && fam.knownBy != report.ByID
			filter = append(filter, p)
		}
		// It would take many runs of the base to find that such a failure is new, and it would then be dropped.
		if s.base != nil && fam.split() && s.hasEnoughWays(fam) {
			filter = append(filter, check.Pattern{IDs: []string{fam.id}, Where: fam.where})
		}
	}
	return filter
}

func (s *Session) hasEnoughWays(fam *family) bool {
	return len(fam.ways) >= mostWays || len(fam.ways) >= firstWays && s.furtherWays >= s.tally.Traces/tracesPerShrink
}

// Accepted returns the failures that fail no run: those of the skipped rules, the known ids and the entries.
func (s *Session) Accepted() check.Filter {
	filter := s.skippedRules()
	if len(s.opts.KnownIDs) > 0 {
		filter = append(filter, check.Pattern{IDs: s.opts.KnownIDs})
	}
	for _, e := range s.entries {
		if e.pattern != nil {
			filter = append(filter, *e.pattern)
		}
	}
	return filter
}

// Passable returns the failures at which a fuzzer need not stop: those that are accepted or settled, and those that have failed the run already.
func (s *Session) Passable() check.Filter {
	filter := append(s.Accepted(), s.Settled()...)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, fam := range s.families {
		switch {
		case len(fam.ways) == 0:
		case fam.bug != nil && (s.base == nil || fam.status == report.New):
			filter = append(filter, fam.bug.Patterns...)
		case fam.status != report.Known:
			filter = append(filter, check.Pattern{IDs: []string{fam.id}, Where: fam.where, SharedOnly: fam.status == report.Undecided})
		}
	}
	return filter
}

// Record takes in failures, and shrinks each that may show a bug better or show another.
// When the context ends, it keeps what it has. An error is a bug of the adapter or of the suite.
func (s *Session) Record(ctx context.Context, r Runner, violations []check.Violation) error {
	for i := 0; i < len(violations); i++ {
		v := violations[i]
		if s.skips(v.ID) {
			continue
		}
		c, err := s.classify(r, &v)
		if err != nil {
			return err
		}
		job := s.claim(c, &v)
		if job == nil {
			continue
		}
		s.tellWatcher()
		shrunk, err := s.minimize(ctx, r, v, job)
		violations = append(slices.Clip(violations), s.finish(job, shrunk)...)
		s.tellWatcher()
		if err != nil {
			return err
		}
	}
	return nil
}

// shrinkJob is a failure that is to be shrunk.
type shrinkJob struct {
	*family
	// way takes the outcome. Fresh says that it holds the failure as it was found, so that a report has it meanwhile.
	way   *way
	fresh bool
	// keeps says which variants of the failure still stand for it, among those of its class.
	keeps func(*check.Violation) bool
}

// claim enters a failure, and returns a job if it is to be shrunk.
func (s *Session) claim(c class, v *check.Violation) *shrinkJob {
	s.mu.Lock()
	defer s.mu.Unlock()
	fam := s.family(c)
	fam.failures++
	if c.status == report.Undecided {
		return s.claimUndecided(fam, v)
	}
	if len(fam.ways) == 0 {
		fam.busy = true
		return &shrinkJob{fam, s.addWay(s.unshrunk(c, *v)), true, func(*check.Violation) bool { return true }}
	}
	w := fam.fit(v)
	switch {
	case fam.busy:
		fam.waiting = append(fam.waiting, *v)[:min(len(fam.waiting)+1, mostWaiting)]
		return nil
	case s.opts.Scope.Concurrent && fam.shrinks >= s.tally.Traces/tracesPerRacyShrink:
		return nil
	case w != nil && w.settled():
		return nil
	case w != nil:
		w.shrinksLeft, fam.shrinks, fam.busy = w.shrinksLeft-1, fam.shrinks+1, true
		others := check.Filter{}
		for _, other := range fam.ways {
			if other != w && fam.split() {
				others = append(others, other.pattern)
			}
		}
		return &shrinkJob{fam, w, false, func(variant *check.Violation) bool { return !others.Has(variant) }}
	case s.hasEnoughWays(fam):
		return nil
	case len(fam.ways) >= firstWays:
		s.furtherWays++
	}
	fam.shrinks, fam.busy = fam.shrinks+1, true
	return &shrinkJob{fam, s.addWay(s.unshrunk(c, *v)), true, partOf(v)}
}

// partOf keeps a shrink to traces that the failure would match, so that the outcome stands for failures like it.
func partOf(v *check.Violation) func(*check.Violation) bool {
	return func(variant *check.Violation) bool { return check.PatternOf(variant, nil).Fits(v) }
}

// claimUndecided has a failure shrunk until the base can answer, unless it matches a finding that the base has answered for.
func (s *Session) claimUndecided(fam *family, v *check.Violation) *shrinkJob {
	const enough = 3
	if s.base != nil {
		s.base.undecided++
	}
	for _, other := range s.families {
		fits := func(w *way) bool { return other.bug != nil && other.bug == fam.bug || w.pattern.Fits(v) }
		if other.id == fam.id && slices.ContainsFunc(other.ways, fits) {
			return nil
		}
	}
	if len(fam.ways) >= enough {
		return nil
	}
	return &shrinkJob{fam, s.addWay(s.unshrunk(fam.class, *v)), true, partOf(v)}
}

func (s *Session) addWay(b *best) *way {
	s.lastKey++
	fam, w := s.family(b.class), &way{best: b, key: s.lastKey, shrinksLeft: mostShrinks - 1}
	if hangs(fam.id) {
		w.shrinksLeft = 0 // Each try costs a whole wait.
	}
	fam.ways = append(fam.ways, w)
	return w
}

// finish enters the outcome of a job. The last and most careful run may have put it in another class.
// It then returns the failures that were passed over for its sake.
func (s *Session) finish(job *shrinkJob, shrunk *best) (passedOver []check.Violation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	job.busy, job.waiting, passedOver = false, nil, job.waiting
	slowCall := shrunk.unconfirmed && hangs(job.id) && !shrunk.Concurrent() && job.failures == 1
	if shrunk.class == job.class && !slowCall {
		if job.fresh {
			job.way.best = shrunk
		} else {
			job.way.offer(shrunk)
		}
		return nil
	}
	if job.fresh {
		job.ways = slices.DeleteFunc(job.ways, func(w *way) bool { return w == job.way })
	}
	if slowCall {
		s.notes = append(s.notes, fmt.Sprintf("A call took too long once, in %s, and never again on the same trace. That is no finding.", shrunk.Where))
	} else if fam := s.family(shrunk.class); len(fam.ways) == 0 || fam.bug == nil && fam.entry == nil {
		s.addWay(shrunk)
	}
	return passedOver
}

// Adopt enters the failures of a file as they are, and keeps the shortest trace of each way.
func (s *Session) Adopt(r Runner, file File, result check.Result) error {
	for _, v := range result.Violations {
		c, err := s.classify(r, &v)
		if err != nil {
			return err
		}
		b := &best{Finding: s.describe(v, result.Frames), class: c, pattern: check.PatternOf(&v, nil)}
		b.File = file.Path
		s.adopt(b, &v)
	}
	s.tellWatcher()
	if len(result.BaseOnly) == 0 {
		return nil
	}
	onBase, swapped, err := s.baseAlone(r, file.Trace, result.BaseOnly, true)
	if err != nil {
		return err
	}
	onBase.BaseOnly = nil
	return s.base.session.Adopt(swapped, file, onBase)
}

func (s *Session) adopt(b *best, v *check.Violation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if b.class.status == report.Undecided {
		s.base.undecided++
	}
	if w := s.family(b.class).fit(v); w == nil {
		s.addWay(b)
	} else if b.Steps < w.Steps {
		w.best = b
	}
}
