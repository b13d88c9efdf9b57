// Package report holds the outcome of a run, and writes it as text, JSON, JUnit XML and HTML.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Version is the version of the JSON format. Fields may be added within it.
const Version = 1

// Verdict is the outcome for one target.
type Verdict string

// The verdicts.
const (
	Pass         Verdict = "pass"
	Fail         Verdict = "fail"
	Inconclusive Verdict = "inconclusive"
)

// Report is the outcome of a run on one target.
type Report struct {
	Version int     `json:"version"`
	Target  string  `json:"target"`
	Seed    uint64  `json:"seed"`
	Verdict Verdict `json:"verdict"`
	// Reason says why the run fell short of a verdict, if it did.
	Reason string `json:"reason,omitempty"`
	Shard  Shard  `json:"shard"`
	// Traces leaves out the corpus and the known findings, which Replayed counts.
	Traces   int `json:"traces"`
	Replayed int `json:"replayed"`
	Steps    int `json:"steps"`
	// TracesAsked is this shard's part of the traces that the run was asked for, or 0.
	TracesAsked int `json:"tracesAsked,omitempty"`
	// EndedEarly counts the traces that a finding cut short, be it new, known or of a skipped rule.
	EndedEarly int       `json:"endedEarly,omitempty"`
	Findings   []Finding `json:"findings"`
	Rules      []Rule    `json:"rules"`
	Skipped    []Skip    `json:"skipped,omitempty"`
	// Without names the kinds of step that the run left out.
	Without  []string `json:"without,omitempty"`
	Coverage Coverage `json:"coverage"`
	// Scope holds the flags that shards of one run have in common. It is nil where a report does not say.
	Scope []string `json:"scope"`
	// ReplayFlags are those that a replay of this run's traces needs.
	ReplayFlags []string `json:"replayFlags,omitempty"`
	// Base is the target that this one was compared with. BaseUndecided counts the failures on whose own trace it had no answer.
	Base          string `json:"base,omitempty"`
	BaseUndecided int    `json:"baseUndecided,omitempty"`
	// Notes are sentences about the run that change no verdict.
	Notes []string `json:"notes,omitempty"`
	// Conform is the release of the suite.
	Conform string    `json:"conform,omitempty"`
	Started time.Time `json:"started,omitzero"`
}

// RuleStatus is what became of a rule.
type RuleStatus string

// The statuses of a rule.
const (
	Held        RuleStatus = "pass"
	Broken      RuleStatus = "fail"
	Skipped     RuleStatus = "skipped"
	Unexercised RuleStatus = "unexercised"
)

// Rule is the outcome for one rule.
type Rule struct {
	Rule   string     `json:"rule"`
	Status RuleStatus `json:"status"`
	// Reason says why the rule was skipped.
	Reason string `json:"reason"`
	Checks int    `json:"checks"`
	// Starved says that the rule held, but on few checks, while findings cut many traces short.
	Starved bool `json:"starved,omitempty"`
	// TooFew, if set, is the reason to give if the rule has too few checks for a verdict.
	TooFew string `json:"tooFew,omitempty"`
}

// Skip is a stored trace that did not run.
type Skip struct {
	Trace  string `json:"trace"`
	Reason string `json:"reason"`
}

// leftOut is the reason why a step of Without is skipped.
const leftOut = "left out with --without"

// stepRow names a kind of step among the rules.
func stepRow(step string) string { return "step " + step }

// Coverage is what a run reached. A count of zero is something that it could have, and did not.
type Coverage struct {
	Moves      []Count     `json:"moves"`
	Conditions []Count     `json:"conditions"`
	Statements *Statements `json:"statements,omitempty"`
}

// Count is how often something was reached.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Statements is the statement coverage of the target's queue package.
type Statements struct {
	Package string `json:"package"`
	Covered int    `json:"covered"`
	Total   int    `json:"total"`
	// These leave out the code of features that the model does not know.
	ModelledCovered int `json:"modelledCovered"`
	ModelledTotal   int `json:"modelledTotal"`
}

func (s Statements) String() string {
	share := func(n, of int) string {
		return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(n)/float64(max(of, 1)), n, of)
	}
	text := share(s.Covered, s.Total) + " of the statements of " + s.Package
	if s.ModelledTotal != s.Total {
		text += "; " + share(s.ModelledCovered, s.ModelledTotal) + " without the features that are not modelled"
	}
	return text
}

// Shard is one of the parts that a run is split into.
type Shard struct{ Index, Count int }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// MarshalText writes I/N.
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads I/N.
func (s *Shard) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%d/%d", &s.Index, &s.Count)
	if err != nil || s.Index < 0 || s.Index >= s.Count || s.String() != string(text) {
		return fmt.Errorf("a shard is I/N with I from 0 to N-1, not %q", text)
	}
	return nil
}

// The reasons that follow from the rest of a report. A merge works them out again.
const (
	nothingChecked = "the run ended before any rule about pods could be checked"
	someUndecided  = "some failures may or may not be new bugs"
)

// derivedReason reports whether the reason follows from the findings and rules.
func (r *Report) derivedReason() bool {
	return r.Reason == nothingChecked || r.Reason == someUndecided ||
		slices.ContainsFunc(r.Rules, func(rule Rule) bool { return rule.TooFew == r.Reason })
}

// Judge sets the status of each rule, and the verdict, from the rest of the report.
func (r *Report) Judge() {
	checked, tooFew := false, ""
	for i := range r.Rules {
		rule := &r.Rules[i]
		switch {
		case slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == rule.Rule && f.Status != Fixed && f.Status != BaseOnly }):
			rule.Status, rule.Reason = Broken, ""
		case rule.Checks > 0:
			rule.Status, rule.Reason = Held, ""
		case rule.Reason != "":
			rule.Status = Skipped
		default:
			rule.Status = Unexercised
		}
		rule.Starved = rule.Status == Held && r.starves(*rule)
		// Doing no harm is no evidence of conforming.
		harmless := familyOf(rule.Rule) == "crash" || familyOf(rule.Rule) == "object" || rule.Rule == "race/data"
		checked = checked || rule.Checks > 0 && !harmless
		if rule.Status != Skipped && 10*rule.Checks < r.Traces {
			tooFew = cmp.Or(tooFew, rule.TooFew)
		}
	}
	if r.derivedReason() {
		r.Reason = ""
	}
	has := func(status Status) bool {
		return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Status == status })
	}
	switch r.Verdict = Inconclusive; {
	case has(New) || has(Fixed):
		r.Verdict = Fail
	case r.Reason != "":
	case has(Undecided):
		r.Reason = someUndecided
	case tooFew != "":
		r.Reason = tooFew
	case !checked:
		r.Reason = nothingChecked
	default:
		r.Verdict = Pass
	}
}

// starves reports whether a quarter of the traces were cut short, and a rule had less than one check in ten traces.
func (r *Report) starves(rule Rule) bool {
	return rule.Rule != "expect" && 4*r.EndedEarly >= r.Traces+r.Replayed && 10*rule.Checks < r.Traces
}

// Unreached returns the names of the moves and conditions with a count of zero.
func (c Coverage) Unreached() (names []string) {
	for _, count := range slices.Concat(c.Moves, c.Conditions) {
		if count.Count == 0 {
			names = append(names, count.Name)
		}
	}
	return names
}
