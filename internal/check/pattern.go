package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/trace"
)

// Pattern describes the failures of one bug. A field that is empty rules out no failure.
type Pattern struct {
	// IDs holds ids of findings, and names of rules, which stand for all their ids.
	// "race/data:*Queue.List" stands for every race in which that function takes part.
	IDs []string
	// Where and Line are those of a crash.
	Where, Line string
	// Needs are marks that the failure must have. "a|b" asks for either, and "!a" for a failure without the mark.
	Needs []string
	// Trigger, if set, is what the trace must fail because of.
	Trigger *Trigger
	// SharedOnly rules out a failure that the base is known to lack.
	SharedOnly bool
}

// Trigger is something in a trace that sets off a bug. A failure is due to it if the trace no longer fails once it is taken out.
type Trigger struct {
	// Replace finds the trigger in the text of a trace, and With takes its place.
	Replace *regexp.Regexp
	With    string
}

// PatternOf returns the pattern of the failures that count as the same bug as v, which needs some feature gates.
func PatternOf(v *Violation, gates trace.Features) Pattern {
	p := Pattern{IDs: []string{v.ID}, Where: v.Where, Line: v.Line}
	if len(v.Facts) > 0 {
		p.Needs = v.Facts.Signature(gates)
	}
	return p
}

// Fits reports whether a failure has all that the pattern asks for, but for the trigger.
func (p Pattern) Fits(v *Violation) bool {
	return p.Covers(v.ID) && (!p.SharedOnly || v.OnBase != NotShared) &&
		(p.Where == "" || p.Where == v.Where) && (p.Line == "" || p.Line == v.Line) &&
		!slices.ContainsFunc(p.Needs, func(need string) bool { return !meets(v.Facts, need) })
}

// Covers reports whether a failure with an id could fit.
func (p Pattern) Covers(id string) bool {
	rule, _, _ := strings.Cut(id, ":")
	return len(p.IDs) == 0 || slices.ContainsFunc(p.IDs, func(name string) bool {
		function, isRace := strings.CutPrefix(name, rule+":*")
		return name == id || name == rule || isRace && strings.Contains(id, function)
	})
}

func meets(has Facts, need string) bool {
	if mark, negated := strings.CutPrefix(need, "!"); negated {
		return !has.Has(mark)
	}
	for mark := range strings.SplitSeq(need, "|") {
		if has.Has(mark) {
			return true
		}
	}
	return has.Has(need)
}

// Filter holds the patterns of some bugs.
type Filter []Pattern

// Has reports whether a failure fits a pattern that has no trigger.
func (f Filter) Has(v *Violation) bool { return f.index(v) >= 0 }

func (f Filter) index(v *Violation) int {
	return slices.IndexFunc(f, func(p Pattern) bool { return p.Trigger == nil && p.Fits(v) })
}

// Match returns the index of the pattern that a failure matches, or -1. It confirms a trigger by running the trace without it.
func (f Filter) Match(v *Violation, run func(trace.Trace) (Result, error)) (int, error) {
	if i := f.index(v); i >= 0 {
		return i, nil
	}
	for i, p := range f {
		if p.Trigger == nil || !p.Fits(v) {
			continue
		}
		if due, err := f.dueTo(p.Trigger, v, run); due || err != nil {
			return i, err
		}
	}
	return -1, nil
}

func (f Filter) dueTo(trigger *Trigger, v *Violation, run func(trace.Trace) (Result, error)) (bool, error) {
	text := v.Trace.String()
	harmless := trigger.Replace.ReplaceAllString(text, trigger.With)
	if harmless == text {
		return false, nil
	}
	t, err := trace.Parse("the trace without its trigger", []byte(harmless))
	if err != nil {
		return false, err
	}
	result, err := run(t)
	if err != nil || result.Skipped != "" {
		return false, err
	}
	again := result.Find(v.ID)
	if again == nil {
		return true, nil
	}
	// A second bug may share both the trace and the id. This trigger is gone, so the recursion ends.
	others := slices.DeleteFunc(slices.Clone(f), func(p Pattern) bool { return p.Trigger == trigger })
	i, err := others.Match(again, run)
	return i >= 0, err
}
