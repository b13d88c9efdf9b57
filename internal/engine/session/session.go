// Package session is one run on one target: it replays what is stored, takes
// in results, shrinks each new finding, and sums it all up in a report.
// The library and the command share it.
package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// Runner runs traces on the target, in this process or in another.
type Runner interface {
	Run(trace.Trace, driver.Options) (finding.Result, error)
}

// Options say what a session covers and accepts.
type Options struct {
	Scope    profile.Scope
	NoCorpus bool
	// Traces is how many the run is to generate over all its shards, if it has such a limit. Reports name it.
	Traces int
	// KnownIDs are accepted findings. Known are the traces of more, which must still fail.
	KnownIDs []string
	Known    []File
	// Trusted are known findings that are not replayed.
	Trusted []File
	// Fuzzing says that the traces come from a fuzzer. It seeks out rare ways to a fault, so findings match by id alone.
	Fuzzing bool
	// ShrinkTime bounds the shrinking of one finding. Zero is fifteen seconds.
	ShrinkTime time.Duration
}

// Session is safe for concurrent use, given a runner for each goroutine.
type Session struct {
	profile profile.Profile
	opts    Options

	mu       sync.Mutex
	families map[string]*family
	// entries holds the fault of each of the options' Known, or nil for one with no id.
	entries  []*fault
	skipped  []report.Skip
	replayed int
	tally    finding.Tally
	// reaches holds how far random traces get under each trait that has been tried.
	reaches map[string]int
}

// New starts a session. It fails if the target cannot give what the scope asks for.
func New(p profile.Profile, opts Options) (*Session, error) {
	if !p.Capabilities.Has(profile.Auditing) {
		opts.Scope.Scheduler = "" // A queue takes only the settings.
	}
	s := &Session{profile: p, opts: opts, families: map[string]*family{}, reaches: map[string]int{}}
	for _, id := range opts.KnownIDs {
		if err := check.ValidID(id); err != nil {
			return nil, err
		}
		s.accept(id, File{})
	}
	for _, file := range slices.Concat(opts.Known, opts.Trusted) {
		var f *fault
		if id := file.Trace.Finding; id != "" {
			if err := check.ValidID(id); err != nil {
				return nil, fmt.Errorf("%s: %w", file.Path, err)
			}
			f = s.accept(id, file)
		}
		s.entries = append(s.entries, f)
	}
	var rules []string
	for _, rule := range check.All() {
		rules = append(rules, rule.Name)
	}
	return s, opts.Scope.Check(s.profile, rules)
}

// family returns the faults with an id.
func (s *Session) family(id string) *family {
	if s.families[id] == nil {
		whole := slices.Contains([]*check.Rule{check.Outcome, check.DataRace, check.Hang, check.Expect}, check.Of(id))
		// "unexplained" stands for many races, so it is split into ways.
		s.families[id] = &family{whole: whole && id != check.Outcome.ID("unexplained")}
	}
	return s.families[id]
}

// ids returns those of the families that have such a fault.
func (s *Session) ids(such func(*fault) bool) (ids []string) {
	for id, fam := range s.families {
		// An entry with no id that did not fail stands under the name of its file.
		if check.Of(id) != nil && slices.ContainsFunc(fam.faults, such) {
			ids = append(ids, id)
		}
	}
	return ids
}

// RunOptions returns the options with which the session's traces run.
func (s *Session) RunOptions() driver.Options {
	return driver.Options{Features: s.opts.Scope.Features, Scheduler: s.opts.Scope.Scheduler, Invariants: s.opts.Scope.Invariants, Without: s.opts.Scope.Without}
}

// Count adds to the tally.
func (s *Session) Count(tally *finding.Tally) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.Add(tally)
}

// Progress returns the number of traces run, replays aside, and the ids found so far.
func (s *Session) Progress() (traces int, ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tally.Traces - s.replayed, s.ids(func(f *fault) bool { return f.best != nil })
}

// Profile describes the session's target.
func (s *Session) Profile() profile.Profile { return s.profile }

// Accepted returns the ids that fail no run: those of the known findings and of the skipped rules.
func (s *Session) Accepted() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append(s.skippedIDs(), s.ids(func(f *fault) bool { return f.known != nil })...)
}

// Try runs a trace, counts it, and records what it finds.
func (s *Session) Try(ctx context.Context, r Runner, t trace.Trace) error {
	result, err := r.Run(t, s.RunOptions())
	s.Count(&result.Tally)
	return cmp.Or(err, s.Record(ctx, r, result.Violations))
}

// Report sums up the session so far.
func (s *Session) Report(target string) report.Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := report.Report{
		Version:     report.Version,
		Target:      target,
		Shard:       report.Shard{Count: 1},
		Traces:      s.tally.Traces - s.replayed,
		Replayed:    s.replayed,
		Steps:       s.tally.Steps,
		EndedEarly:  s.tally.EndedEarly,
		Skipped:     slices.Clone(s.skipped),
		Findings:    []report.Finding{},
		Without:     slices.Compact(slices.Sorted(slices.Values(s.opts.Scope.Without))),
		Scope:       s.opts.Scope.Flags(),
		ReplayFlags: s.opts.Scope.OmissionFlags(),
		Coverage:    s.coverage(),
	}
	for id, fam := range s.families {
		r.Findings = append(r.Findings, s.findingsOf(id, fam)...)
	}
	report.Arrange(r.Findings)
	for _, rule := range check.All() {
		if rule.Concerns(s.profile.Capabilities) {
			r.Rules = append(r.Rules, s.row(rule))
		}
	}
	if s.opts.NoCorpus {
		r.Scope = append(r.Scope, "--no-corpus")
	}
	if s.opts.Traces > 0 {
		r.Scope = append(r.Scope, fmt.Sprint("--traces=", s.opts.Traces))
	}
	r.Reason = s.tally.Shortfall
	r.Judge()
	return r
}
