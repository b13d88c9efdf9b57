// Package session manages one run on one target. It replays the stored traces, decides whether each violation is new or known,
// shrinks it to a finding, and builds the report. Both the library and the conform command use it.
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

// detailed is a runner that records the state after every step, in the result's frames.
type detailed struct{ Runner }

func (d detailed) Run(t trace.Trace, opts run.Options) (check.Result, error) {
	opts.Detail = true
	return d.Runner.Run(t, opts)
}

// Options say what a session checks, and which findings it accepts.
type Options struct {
	Scope    capability.Scope
	NoCorpus bool
	// Traces is the number of random traces over all shards, or 0 for no limit. It is only recorded in the report.
	Traces int
	// KnownIDs accept every finding with one of these ids. Known holds the known findings, whose traces must still fail.
	KnownIDs []string
	Known    []File
	// Bugs are the catalogue's bugs for the target's release. A matching finding gets the bug's name, and is known if
	// KnownUpstream is set.
	Bugs          []check.Bug
	KnownUpstream bool
	// InProcess is true if the target runs in this process, so that a crash or a hang would end the run.
	InProcess bool
	// BuiltIn is true if the adapter ships with the suite, so that the user cannot add a missing method to it. WholeScheduler, if
	// set, is the target to suggest for the rules that need more than a queue.
	BuiltIn        bool
	WholeScheduler string
	// OtherRules are the rules of the other whole systems. Naming one of them in the options is allowed, and has no effect.
	OtherRules []target.RuleInfo
	// ShrinkTime limits the time spent on shrinking one finding. Zero means 15 seconds.
	ShrinkTime time.Duration
}

// Session is one run on one target. After [Session.Prepare] it is safe for concurrent use, if each goroutine has its own runner.
type Session struct {
	info     capability.Info
	opts     Options
	rules    check.Rules
	known    []*knownFinding
	upstream upstreamBugs
	// base is nil without --base. With it, the target and the base each have a session, and other points from each to the other.
	base  *comparison
	other *Session

	// watching serializes the calls of watcher.
	watching sync.Mutex
	watcher  func([]report.Finding)

	mu sync.Mutex
	// sets are in the order in which they were found.
	sets       []*findingSet
	lastSerial int
	// extraFindings counts the findings beyond the first few of their id. See tracesPerShrink.
	extraFindings int
	skipped       []report.Skip
	notes         []string
	replayed      int
	tally         check.Tally
}

// New starts a session. It fails if the options name an unknown rule or id, or ask for something that the target does not support.
func New(p capability.Info, opts Options) (*Session, error) {
	if p.System == nil {
		opts.Scope.Scheduler = "" // A queue uses only the backoff settings of a KubeSchedulerConfiguration.
	}
	// One command line may run several targets, so its flags may name the rules of any target.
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

func (s *Session) setFor(c category) *findingSet {
	if i := slices.IndexFunc(s.sets, func(set *findingSet) bool { return set.category == c }); i >= 0 {
		return s.sets[i]
	}
	s.sets = append(s.sets, &findingSet{category: c})
	return s.sets[len(s.sets)-1]
}

// RunOptions returns the options with which the session's traces run.
func (s *Session) RunOptions() run.Options {
	scope := s.opts.Scope
	return run.Options{Features: scope.Features, Scheduler: scope.Scheduler, Invariants: scope.Invariants, Without: scope.Without, HangTimeout: s.hangTimeout()}
}

// hangTimeout is short for a whole system that is known to hang, since it will do so in every run. It is zero, the default, otherwise.
func (s *Session) hangTimeout() time.Duration {
	hangs := func(p check.Pattern) bool { return slices.Contains(p.IDs, check.Hang.Name) }
	if s.info.System != nil && slices.ContainsFunc(s.opts.Bugs, func(bug check.Bug) bool { return slices.ContainsFunc(bug.Patterns, hangs) }) {
		return 700 * time.Millisecond
	}
	return 0
}

// Count adds the traces, steps and checks of a tally to the session's totals.
func (s *Session) Count(tally *check.Tally) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.Add(tally)
}

// Progress returns the number of random traces run so far, and the findings.
func (s *Session) Progress() (traces int, findings []report.Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tally.Traces - s.replayed, s.findings()
}

// Watch sets a function that receives all the findings whenever a finding is added or shrunk. Call it before the first trace.
func (s *Session) Watch(watcher func([]report.Finding)) { s.watcher = watcher }

func (s *Session) notifyWatcher() {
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
	return cmp.Or(err, s.RecordResult(ctx, r, t, result))
}

func (s *Session) findings() []report.Finding {
	findings := []report.Finding{}
	for _, set := range s.sets {
		findings = append(findings, set.forReport()...)
	}
	for _, k := range s.known {
		if k.fixed {
			findings = append(findings, k.asFixed())
		}
	}
	for i := range findings {
		findings[i].Flags = s.opts.Scope.ReplayFlags()
	}
	return findings
}

// Report returns the report of the run so far, under the given target name.
func (s *Session) Report(name string) report.Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := report.Blank(name)
	r.Traces, r.Replayed, r.Steps, r.EndedEarly = s.tally.Traces-s.replayed, s.replayed, s.tally.Steps, s.tally.EndedEarly
	r.Findings, r.Skipped, r.Notes = s.findings(), slices.Clone(s.skipped), slices.Compact(slices.Clone(s.notes))
	r.Without = slices.Compact(slices.Sorted(slices.Values(s.opts.Scope.Without)))
	r.Scope, r.ReplayFlags = s.opts.Scope.Flags(), s.opts.Scope.OmissionFlags()
	r.Reason, r.Coverage = s.tally.Unchecked, s.coverage()
	if s.info.System != nil {
		for _, minimum := range s.info.System.Minimums {
			r.Minimums = append(r.Minimums, report.Minimum{Name: minimum.Note, Count: s.tally.Notes[minimum.Note], Advice: minimum.Advice, Once: minimum.Once})
		}
	}
	if s.base != nil {
		s.base.addTo(&r)
		r.Scope = append(r.Scope, "--base="+s.base.name)
	}
	report.SortFindings(r.Findings)
	for _, rule := range s.rules {
		r.Rules = append(r.Rules, s.ruleOutcome(rule))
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
	r.SetVerdict()
	return r
}
