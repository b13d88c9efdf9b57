package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
)

// The first findings of an id are shrunk at once. After that, one more is shrunk per tracesPerShrink traces, to leave time to search.
const firstFindings, tracesPerShrink = 4, 100

// Shrinking a concurrent trace costs as much as running a thousand traces. So an id is shrunk again only once per that many traces.
const tracesPerRacyShrink = 1000

// maxWaiting limits the violations that are kept while another violation of their category is being shrunk.
const maxWaiting = 20

// Ignorable returns a filter for the violations that a worker need not report, because they would not change the findings.
func (s *Session) Ignorable() check.Filter {
	s.mu.Lock()
	defer s.mu.Unlock()
	filter := s.skippedRules()
	for _, set := range s.sets {
		for _, p := range set.ignorable() {
			p.SharedOnly = p.SharedOnly || s.base != nil && set.status == report.Known && set.known == nil && set.knownBy != report.ByID
			filter = append(filter, p)
		}
		// The set is full, so a further violation would be dropped anyway. Do not spend runs of the base on it.
		if s.base != nil && set.splitsByPattern() && s.hasEnoughFindings(set) {
			filter = append(filter, check.Pattern{IDs: []string{set.id}, Where: set.where})
		}
	}
	return filter
}

func (s *Session) hasEnoughFindings(set *findingSet) bool {
	return len(set.findings) >= maxFindingsPerID || len(set.findings) >= firstFindings && s.extraFindings >= s.tally.Traces/tracesPerShrink
}

// Accepted returns a filter for the violations that do not fail a run: skipped rules, known ids and known findings.
func (s *Session) Accepted() check.Filter {
	filter := s.skippedRules()
	if len(s.opts.KnownIDs) > 0 {
		filter = append(filter, check.Pattern{IDs: s.opts.KnownIDs})
	}
	for _, k := range s.known {
		if k.pattern != nil {
			filter = append(filter, *k.pattern)
		}
	}
	return filter
}

// IgnorableByFuzzer returns a filter for the violations at which the fuzzer should not stop: accepted, ignorable or already reported.
func (s *Session) IgnorableByFuzzer() check.Filter {
	filter := append(s.Accepted(), s.Ignorable()...)
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, set := range s.sets {
		switch {
		case len(set.findings) == 0:
		case set.bug != nil && (s.base == nil || set.status == report.New):
			filter = append(filter, set.bug.Patterns...)
		case set.status != report.Known:
			filter = append(filter, check.Pattern{IDs: []string{set.id}, Where: set.where, SharedOnly: set.status == report.Undecided})
		}
	}
	return filter
}

// TriggersOfHangs returns the triggers of the catalogue's bugs that have been reported as a hang.
func (s *Session) TriggersOfHangs() (triggers []*check.Trigger) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, set := range s.sets {
		if !hangs(set.id) || set.bug == nil || len(set.findings) == 0 {
			continue
		}
		for _, p := range set.bug.Patterns {
			if p.Trigger != nil && p.Covers(set.id) {
				triggers = append(triggers, p.Trigger)
			}
		}
	}
	return triggers
}

// Record adds violations to the findings, and shrinks each violation that may give a new finding or a shorter trace. If ctx ends,
// it keeps the shortest trace so far. An error means a bug in the adapter or the suite.
func (s *Session) Record(ctx context.Context, r Runner, violations []check.Violation) error {
	for i := 0; i < len(violations); i++ {
		v := violations[i]
		if s.skips(v.ID) {
			continue
		}
		c, err := s.categorize(r, &v)
		if err != nil {
			return err
		}
		job := s.planShrink(c, &v)
		if job == nil {
			continue
		}
		s.notifyWatcher()
		shrunk, err := s.minimize(ctx, r, v, job)
		violations = append(slices.Clip(violations), s.finishShrink(job, shrunk)...)
		s.notifyWatcher()
		if err != nil {
			return err
		}
	}
	return nil
}

// shrinkJob describes one violation to shrink.
type shrinkJob struct {
	*findingSet
	// finding receives the shrunk trace. If isNew, it holds the unshrunk trace until then, so that a report in between includes it.
	finding *finding
	isNew   bool
	// sameBug reports whether the violation of a candidate trace, in the same category, still belongs to this finding.
	sameBug func(*check.Violation) bool
}

// planShrink counts a violation, and returns a job if the violation is worth shrinking.
func (s *Session) planShrink(c category, v *check.Violation) *shrinkJob {
	s.mu.Lock()
	defer s.mu.Unlock()
	set := s.setFor(c)
	set.violations++
	if c.status == report.Undecided {
		return s.planUndecidedShrink(set, v)
	}
	if len(set.findings) == 0 && s.info.System != nil && v.Trace.Len() > longSystemTrace && s.hasShortTrace(c) {
		return nil
	}
	if len(set.findings) == 0 {
		set.shrinking = true
		return &shrinkJob{set, s.addFinding(s.unshrunk(c, *v)), true, func(*check.Violation) bool { return true }}
	}
	f := set.match(v)
	switch {
	case set.shrinking:
		set.waiting = append(set.waiting, *v)[:min(len(set.waiting)+1, maxWaiting)]
		return nil
	case s.opts.Scope.Concurrent && set.shrinks >= s.tally.Traces/tracesPerRacyShrink:
		return nil
	case f != nil && f.doneShrinking():
		return nil
	case f != nil:
		f.shrinksLeft, set.shrinks, set.shrinking = f.shrinksLeft-1, set.shrinks+1, true
		others := check.Filter{}
		for _, other := range set.findings {
			if other != f && set.splitsByPattern() {
				others = append(others, other.pattern)
			}
		}
		return &shrinkJob{set, f, false, func(candidate *check.Violation) bool { return !others.Has(candidate) }}
	case s.hasEnoughFindings(set):
		return nil
	case len(set.findings) >= firstFindings:
		s.extraFindings++
	}
	set.shrinks, set.shrinking = set.shrinks+1, true
	return &shrinkJob{set, s.addFinding(s.unshrunk(c, *v)), true, generalizes(v)}
}

// One bug of a whole system has many ids, and a long trace takes seconds to shrink. So such a trace is dropped if its bug has a short trace.
const longSystemTrace = 12

// hasShortTrace reports whether the category's bug of the catalogue has a short trace with the same status, under any id.
func (s *Session) hasShortTrace(c category) bool {
	for _, set := range s.sets {
		if c.bug != nil && set.bug == c.bug && set.status == c.status && slices.ContainsFunc(set.findings, (*finding).doneShrinking) {
			return true
		}
	}
	return false
}

// generalizes allows only the shrunk traces whose pattern still matches v, so that the finding covers later violations like v.
func generalizes(v *check.Violation) func(*check.Violation) bool {
	return func(candidate *check.Violation) bool { return check.PatternOf(candidate, nil).Fits(v) }
}

// planUndecidedShrink plans to shrink an undecided violation until the base can run its trace, unless it matches an earlier finding.
func (s *Session) planUndecidedShrink(set *findingSet, v *check.Violation) *shrinkJob {
	const enough = 3
	if s.base != nil {
		s.base.undecided++
	}
	for _, other := range s.sets {
		fits := func(f *finding) bool { return other.bug != nil && other.bug == set.bug || f.pattern.Fits(v) }
		if other.id == set.id && slices.ContainsFunc(other.findings, fits) {
			return nil
		}
	}
	if len(set.findings) >= enough {
		return nil
	}
	return &shrinkJob{set, s.addFinding(s.unshrunk(set.category, *v)), true, generalizes(v)}
}

func (s *Session) addFinding(ex *example) *finding {
	s.lastSerial++
	set, f := s.setFor(ex.category), &finding{example: ex, serial: s.lastSerial, shrinksLeft: maxShrinks - 1}
	if hangs(set.id) {
		f.shrinksLeft = 0 // Each run of a hang takes the whole hang timeout.
	}
	set.findings = append(set.findings, f)
	return f
}

// finishShrink stores the result of a job. If the last run put the result in another category, or showed that a hang was only a
// slow call, finishShrink returns the violations that waited for the job, so that they are recorded again.
func (s *Session) finishShrink(job *shrinkJob, shrunk *example) (waiting []check.Violation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	job.shrinking, job.waiting, waiting = false, nil, job.waiting
	slowCall := shrunk.unconfirmed && hangs(job.id) && !shrunk.Concurrent() && job.violations == 1
	if shrunk.category == job.category && !slowCall {
		if job.isNew {
			job.finding.example = shrunk
		} else {
			job.finding.offer(shrunk)
		}
		return nil
	}
	if job.isNew {
		job.findings = slices.DeleteFunc(job.findings, func(f *finding) bool { return f == job.finding })
	}
	if slowCall {
		s.notes = append(s.notes, fmt.Sprintf("A call in %s was slow once, but not when the trace ran again, so it is not reported as a hang.", shrunk.Where))
	} else if set := s.setFor(shrunk.category); len(set.findings) == 0 || set.bug == nil && set.known == nil {
		s.addFinding(shrunk)
	}
	return waiting
}

// RecordUnshrunk adds the violations of a replayed file to the findings without shrinking them. Each finding keeps its shortest trace.
func (s *Session) RecordUnshrunk(r Runner, file File, result check.Result) error {
	for _, v := range result.Violations {
		c, err := s.categorize(r, &v)
		if err != nil {
			return err
		}
		ex := &example{Finding: s.describe(v, result.Frames), category: c, pattern: check.PatternOf(&v, nil)}
		ex.File = file.Path
		s.addExample(ex, &v)
	}
	s.notifyWatcher()
	if len(result.BaseOnly) == 0 {
		return nil
	}
	onBase, swapped, err := s.baseOnlyResult(r, file.Trace, result.BaseOnly, true)
	if err != nil {
		return err
	}
	onBase.BaseOnly = nil
	return s.base.session.RecordUnshrunk(swapped, file, onBase)
}

func (s *Session) addExample(ex *example, v *check.Violation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ex.category.status == report.Undecided {
		s.base.undecided++
	}
	if f := s.setFor(ex.category).match(v); f == nil {
		s.addFinding(ex)
	} else if ex.Steps < f.Steps {
		f.example = ex
	}
}
