// Package report holds the outcome of a run, merges shards, and writes reports as text, JSON, JUnit XML, Markdown and HTML.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Version is the version of the JSON format. Adding a field does not change it.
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
	// Reason says why the run is inconclusive or stopped early.
	Reason string `json:"reason,omitempty"`
	Shard  Shard  `json:"shard"`
	// Traces counts the random traces. Replayed counts the traces of the corpus and of the known findings.
	Traces   int `json:"traces"`
	Replayed int `json:"replayed"`
	Steps    int `json:"steps"`
	// TracesAsked is this shard's share of --traces, or 0 without that flag.
	TracesAsked int `json:"tracesAsked,omitempty"`
	// EndedEarly counts the traces that a violation stopped early, including violations that are known or of a skipped rule.
	EndedEarly int       `json:"endedEarly,omitempty"`
	Findings   []Finding `json:"findings"`
	Rules      []Rule    `json:"rules"`
	Skipped    []Skip    `json:"skipped,omitempty"`
	// Without lists the types of step that the run left out.
	Without  []string `json:"without,omitempty"`
	Coverage Coverage `json:"coverage"`
	// Minimums counts the situations that a run on a whole system must reach often.
	Minimums []Minimum `json:"minimums,omitempty"`
	// Scope holds the flags that must be equal in all shards of a run. It is nil in reports that did not record them.
	Scope []string `json:"scope"`
	// ReplayFlags are the flags that conform replay needs to reproduce this run's findings.
	ReplayFlags []string `json:"replayFlags,omitempty"`
	// Base is the value of --base. BaseUndecided counts the violations whose unshrunk trace the base could not run to the failing step.
	Base          string `json:"base,omitempty"`
	BaseUndecided int    `json:"baseUndecided,omitempty"`
	// Notes are remarks about the run that do not affect the verdict.
	Notes []string `json:"notes,omitempty"`
	// Conform is the release of the suite that wrote the report.
	Conform string    `json:"conform,omitempty"`
	Started time.Time `json:"started,omitzero"`
}

// RuleStatus says whether a rule passed, failed, was skipped, or never applied in any trace.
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
	// RarelyChecked is true if the rule passed but was seldom checked, because violations ended many traces early.
	RarelyChecked bool `json:"starved,omitempty"`
}

// Minimum counts a situation, such as "Quota rejected a pod". If the situation is too rare, the run is inconclusive.
type Minimum struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	// Advice says how to make the situation more frequent.
	Advice string `json:"advice"`
	// Once says that a count of one is enough.
	Once bool `json:"once,omitempty"`
}

// stepsPerMinimum is the most steps that a run may take, on average, each time that it reaches a [Minimum].
const stepsPerMinimum = 200

func (m Minimum) reason() string { return m.Name + " too seldom; " + m.Advice }

// Skip is a stored trace that did not run.
type Skip struct {
	Trace  string `json:"trace"`
	Reason string `json:"reason"`
}

// leftOut is the reason that reports give for a step in Report.Without.
const leftOut = "left out with --without"

// stepRow returns the label of a type of step in a list of rules.
func stepRow(step string) string { return "step " + step }

// Coverage counts the moves between places and the conditions that a run reached. A count of 0 means possible but never reached.
type Coverage struct {
	Moves      []Count     `json:"moves"`
	Conditions []Count     `json:"conditions"`
	Statements *Statements `json:"statements,omitempty"`
}

// Count says how often a run reached one move or condition.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Statements is the statement coverage of the code under test.
type Statements struct {
	Package string `json:"package"`
	Covered int    `json:"covered"`
	Total   int    `json:"total"`
	// ModelledCovered and ModelledTotal leave out the code of features that the model does not cover.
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

// MarshalText writes the shard as "INDEX/COUNT".
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a shard written as "INDEX/COUNT".
func (s *Shard) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%d/%d", &s.Index, &s.Count)
	if err != nil || s.Index < 0 || s.Index >= s.Count || s.String() != string(text) {
		return fmt.Errorf("a shard is I/N with I from 0 to N-1, not %q", text)
	}
	return nil
}

// SetVerdict derives these reasons from the rest of the report. A merge recognizes them in stored reports by their text, so do not
// reword them.
const (
	nothingChecked = "the run ended before any rule about pods could be checked"
	someUndecided  = "some failures may or may not be new bugs"
)

// derivedReason reports whether SetVerdict set r.Reason, which must then be computed again when the findings or rules change.
func (r *Report) derivedReason() bool {
	return r.Reason == nothingChecked || r.Reason == someUndecided ||
		slices.ContainsFunc(r.Minimums, func(m Minimum) bool { return m.reason() == r.Reason })
}

// SetVerdict computes the verdict and the status of each rule from the report's findings and counts.
func (r *Report) SetVerdict() {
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
		rule.RarelyChecked = rule.Status == Held && r.rarelyChecked(*rule)
		// A target that does nothing at all passes these rules, so they are not enough for a pass.
		passesTrivially := rulePrefix(rule.Rule) == "crash" || rulePrefix(rule.Rule) == "object" || rule.Rule == "race/data"
		checked = checked || rule.Checks > 0 && !passesTrivially
	}
	for _, m := range r.Minimums {
		if r.Traces > 0 && m.Count*stepsPerMinimum < r.Steps && (!m.Once || m.Count == 0) {
			tooFew = cmp.Or(tooFew, m.reason())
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

// rarelyChecked reports whether at least a quarter of the traces ended early, and the rule had less than one check per ten traces.
func (r *Report) rarelyChecked(rule Rule) bool {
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
