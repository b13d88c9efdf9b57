package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/trace"
)

// Pattern describes the violations that one bug causes. An empty field matches every violation.
type Pattern struct {
	// IDs holds finding ids and rule names. A rule name matches all ids of that rule.
	// "race/data:*Queue.List" matches every data race in which the function Queue.List takes part.
	IDs []string
	// Where and Line are the function and the source line of a crash.
	Where, Line string
	// Needs lists the facts that the violation must have. "a|b" needs either fact, and "!a" needs the fact to be absent.
	Needs []string
	// Trigger, if set, must be the cause of the violation.
	Trigger *Trigger
	// SharedOnly excludes a violation that the base is known not to have.
	SharedOnly bool
}

// Trigger is a part of a trace that sets off a bug. It is the cause of a violation if removing it makes the violation go away.
type Trigger struct {
	// Replace matches the trigger in the text of a trace. With is the text that replaces the match.
	Replace *regexp.Regexp
	With    string
}

// PatternOf returns a pattern for the violations that count as the same bug as v. The bug needs the given feature gates.
func PatternOf(v *Violation, features trace.Features) Pattern {
	p := Pattern{IDs: []string{v.ID}, Where: v.Where, Line: v.Line}
	if len(v.Facts) > 0 {
		p.Needs = v.Facts.Signature(features)
	}
	return p
}

// Fits reports whether a violation matches every field of the pattern except Trigger.
func (p Pattern) Fits(v *Violation) bool {
	return p.Covers(v.ID) && (!p.SharedOnly || v.OnBase != NotShared) &&
		(p.Where == "" || p.Where == v.Where) && (p.Line == "" || p.Line == v.Line) &&
		!slices.ContainsFunc(p.Needs, func(need string) bool { return !meets(v.Facts, need) })
}

// Covers reports whether the pattern's IDs field matches a finding id.
func (p Pattern) Covers(id string) bool {
	rule, _, _ := strings.Cut(id, ":")
	return len(p.IDs) == 0 || slices.ContainsFunc(p.IDs, func(name string) bool {
		function, isRace := strings.CutPrefix(name, rule+":*")
		return name == id || name == rule || isRace && strings.Contains(id, function)
	})
}

func meets(has Facts, need string) bool {
	if fact, negated := strings.CutPrefix(need, "!"); negated {
		return !has.Has(fact)
	}
	for fact := range strings.SplitSeq(need, "|") {
		if has.Has(fact) {
			return true
		}
	}
	return has.Has(need)
}

// Filter is a list of patterns. A violation matches the filter if it matches any of the patterns.
type Filter []Pattern

// Has reports whether a violation fits one of the patterns that have no trigger.
func (f Filter) Has(v *Violation) bool { return f.index(v) >= 0 }

func (f Filter) index(v *Violation) int {
	return slices.IndexFunc(f, func(p Pattern) bool { return p.Trigger == nil && p.Fits(v) })
}

// Match returns the index of the pattern that a violation matches, or -1. To confirm a trigger, it runs the trace without it.
func (f Filter) Match(v *Violation, run func(trace.Trace) (Result, error)) (int, error) {
	return f.match(v, run, nil)
}

func (f Filter) match(v *Violation, run func(trace.Trace) (Result, error), removed []*Trigger) (int, error) {
	if i := f.index(v); i >= 0 {
		return i, nil
	}
	for i, p := range f {
		if p.Trigger == nil || slices.Contains(removed, p.Trigger) || !p.Fits(v) {
			continue
		}
		result, ran, err := p.Trigger.runWithout(v.Trace, run)
		if err != nil {
			return -1, err
		}
		if !ran {
			continue
		}
		again := result.Find(v.ID)
		if again == nil {
			return i, nil
		}
		// The trace fails without this trigger too. If a second known bug explains that, only the second is certainly a cause.
		if second, err := f.match(again, run, append(slices.Clip(removed), p.Trigger)); second >= 0 || err != nil {
			return second, err
		}
	}
	return -1, nil
}

// Remove returns a trace with the trigger taken out, and reports whether the trace had the trigger.
func (trigger *Trigger) Remove(t trace.Trace) (_ trace.Trace, had bool, err error) {
	text := t.String()
	withoutTrigger := trigger.Replace.ReplaceAllString(text, trigger.With)
	if withoutTrigger == text {
		return t, false, nil
	}
	t, err = trace.Parse("the trace without its trigger", []byte(withoutTrigger))
	return t, err == nil, err
}

// runWithout runs a trace with the trigger taken out. It reports false if the trace lacks the trigger, or cannot run without it.
func (trigger *Trigger) runWithout(t trace.Trace, run func(trace.Trace) (Result, error)) (result Result, ran bool, err error) {
	t, had, err := trigger.Remove(t)
	if !had {
		return result, false, err
	}
	result, err = run(t)
	return result, result.Skipped == "", err
}
