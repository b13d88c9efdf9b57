// Package session is one run on one target: it replays what is stored, decides
// of each failure whether it is new, shrinks it, and sums it all up in a report.
// The library and the command share it.
package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Runner runs traces on the target, in this process or in another.
type Runner interface {
	Run(trace.Trace, run.Options) (check.Result, error)
}

// detailed is a runner whose results have frames.
type detailed struct{ Runner }

func (d detailed) Run(t trace.Trace, opts run.Options) (check.Result, error) {
	opts.Detail = true
	return d.Runner.Run(t, opts)
}

// Options say what a session covers and accepts.
type Options struct {
	Scope    capability.Scope
	NoCorpus bool
	// Traces is how many the run is to generate over all its shards, if it has such a limit. Reports name it.
	Traces int
	// KnownIDs are accepted findings. Known are the traces of more, which must still fail.
	KnownIDs []string
	Known    []File
	// Bugs are the upstream bugs of the target's release. They name findings, and KnownUpstream accepts them.
	Bugs          []check.Bug
	KnownUpstream bool
	// InProcess says that the target runs in this process, which a crash or a hang therefore ends.
	InProcess bool
	// BuiltIn says that the user did not write the adapter, and so cannot add a method that it lacks.
	// WholeScheduler then names a target that checks bindings, if there is one.
	BuiltIn        bool
	WholeScheduler string
	// OtherRules are the rules of whole systems other than the target. The options may name them, to no effect.
	OtherRules []target.RuleInfo
	// ShrinkTime bounds the shrinking of one finding. Zero is fifteen seconds.
	ShrinkTime time.Duration
}

// Session is safe for concurrent use once it is prepared, given a runner for each goroutine.
type Session struct {
	info     capability.Info
	opts     Options
	rules    check.Rules
	entries  []*entry
	upstream upstream
	// base is nil unless the run has one. Other is the base's session, or the target's if this is the base's.
	base  *comparison
	other *Session

	// watching keeps the watcher's calls apart, and in order.
	watching sync.Mutex
	watcher  func([]report.Finding)

	mu sync.Mutex
	// families are in the order in which they were found.
	families []*family
	lastKey  int
	// furtherWays counts the shrinks that were rationed.
	furtherWays int
	skipped     []report.Skip
	notes       []string
	replayed    int
	tally       check.Tally
}

// New starts a session. It fails if the target cannot give what the scope asks for.
func New(p capability.Info, opts Options) (*Session, error) {
	if p.System == nil {
		opts.Scope.Scheduler = "" // A queue takes only the settings.
	}
	// One command may run several targets, so it may name the rules of any.
	nameable := append(check.RulesOf(p), check.All(opts.OtherRules...)...)
	for _, id := range opts.KnownIDs {
		if err := nameable.ValidID(id); err != nil {
			return nil, err
		}
	}
	for _, file := range opts.Known {
		if id := file.Trace.Finding; id != "" {
			if err := nameable.ValidID(id); err != nil {
				return nil, fmt.Errorf("%s: %w", file.Path, err)
			}
		}
	}
	return &Session{info: p, opts: opts, rules: check.RulesOf(p)}, opts.Scope.Check(p, nameable.Names())
}

func (s *Session) family(c class) *family {
	if i := slices.IndexFunc(s.families, func(fam *family) bool { return fam.class == c }); i >= 0 {
		return s.families[i]
	}
	s.families = append(s.families, &family{class: c})
	return s.families[len(s.families)-1]
}

// RunOptions returns the options with which the session's traces run.
func (s *Session) RunOptions() run.Options {
	return run.Options{Features: s.opts.Scope.Features, Scheduler: s.opts.Scope.Scheduler, Invariants: s.opts.Scope.Invariants, Without: s.opts.Scope.Without}
}

// Count adds to the tally.
func (s *Session) Count(tally *check.Tally) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.Add(tally)
}

// Progress returns the number of traces run, replays aside, and the findings so far.
func (s *Session) Progress() (traces int, findings []report.Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tally.Traces - s.replayed, s.findings()
}

// Watch has a function told of all findings whenever one is found or shrunk. It must come before the first trace.
func (s *Session) Watch(watcher func([]report.Finding)) { s.watcher = watcher }

func (s *Session) tellWatcher() {
	if s.watcher == nil {
		return
	}
	s.watching.Lock()
	defer s.watching.Unlock()
	_, findings := s.Progress()
	s.watcher(findings)
}

// Info describes the session's target.
func (s *Session) Info() capability.Info { return s.info }

// Try runs a trace, counts it, and records what it finds.
func (s *Session) Try(ctx context.Context, r Runner, t trace.Trace) error {
	result, err := r.Run(t, s.RunOptions())
	s.Count(&result.Tally)
	return cmp.Or(err, s.Take(ctx, r, t, result))
}

func (s *Session) findings() []report.Finding {
	findings := []report.Finding{}
	for _, fam := range s.families {
		findings = append(findings, fam.findings()...)
	}
	for _, e := range s.entries {
		if e.fixed {
			findings = append(findings, e.asFixed())
		}
	}
	for i := range findings {
		findings[i].Flags = s.opts.Scope.ReplayFlags()
	}
	return findings
}

// Report sums up the session so far.
func (s *Session) Report(name string) report.Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := report.Blank(name)
	r.Traces, r.Replayed, r.Steps, r.EndedEarly = s.tally.Traces-s.replayed, s.replayed, s.tally.Steps, s.tally.EndedEarly
	r.Findings, r.Skipped, r.Notes = s.findings(), slices.Clone(s.skipped), slices.Compact(slices.Clone(s.notes))
	r.Without = slices.Compact(slices.Sorted(slices.Values(s.opts.Scope.Without)))
	r.Scope, r.ReplayFlags = s.opts.Scope.Flags(), s.opts.Scope.OmissionFlags()
	r.Reason, r.Coverage = s.tally.Unchecked, s.coverage()
	if s.base != nil {
		s.base.addTo(&r)
		r.Scope = append(r.Scope, "--base="+s.base.name)
	}
	report.Arrange(r.Findings)
	for _, rule := range s.rules {
		r.Rules = append(r.Rules, s.row(rule))
	}
	if s.opts.KnownUpstream {
		r.Scope = append(r.Scope, "--known-upstream")
	}
	if s.opts.NoCorpus {
		r.Scope = append(r.Scope, "--no-corpus")
	}
	if s.opts.Traces > 0 {
		r.Scope = append(r.Scope, fmt.Sprint("--traces=", s.opts.Traces))
	}
	r.Judge()
	return r
}
