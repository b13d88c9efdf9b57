// Package shrink makes a failing trace short and plain, whatever it came from.
package shrink

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// Test reports whether a trace shows the finding. If so it returns the trace as
// it ran: ending at the step that broke the rule, which may be one of the final drain.
type Test func(trace.Trace) (trace.Trace, bool)

// pass yields variants of a trace that may be simpler.
type pass func(trace.Trace) iter.Seq[trace.Trace]

// Trace returns the simplest variant of t that it can find to pass the test.
// Of feature gates it prefers the target's defaults, and in the target's own steps the earlier choices.
func Trace(t trace.Trace, p capability.Info, test Test) trace.Trace {
	s := &shrinker{best: t, defaults: p.Defaults(), own: p.Custom, test: test, tried: map[string]bool{}}
	// The cheap passes come first, and all start again when one succeeds.
	passes := []pass{
		withoutEachName, withFewerTurns, s.plainerHeader, inOneNamespace, withoutPairs(shortForPairs), withMergedPods,
		withLaterPops, withPlainerSteps, s.plainerOwnSteps, withoutTriples, withTwoStepsAsOne, withOtherRejectors, withTidyNames,
		withoutPairs(longestForPairs),
	}
	for improved := true; improved; {
		s.dropRuns()
		improved = slices.ContainsFunc(passes, s.improve)
	}
	return s.best
}

type shrinker struct {
	best     trace.Trace
	defaults trace.Features
	own      capability.CustomSteps
	test     Test
	tried    map[string]bool
}

func (s *shrinker) improve(p pass) bool {
	for candidate := range p(s.best) {
		if s.try(candidate) {
			return true
		}
	}
	return false
}

func (s *shrinker) try(t trace.Trace) bool {
	if len(t.Steps) == 0 {
		return false
	}
	t.Steps = slices.Clone(t.Steps)
	t.Steps[0].Concurrent = false
	dropIdleTurns(t.Steps)
	text := t.String()
	if s.tried[text] {
		return false
	}
	s.tried[text] = true
	ran, ok := s.test(t)
	if !ok || slices.Compare(s.cost(ran), s.cost(s.best)) >= 0 {
		return false
	}
	s.best = ran
	return true
}

// dropRuns deletes runs of steps, from long ones down to single steps.
func (s *shrinker) dropRuns() {
	for size := len(s.best.Steps) / 2; size > 0; size = min(size/2, len(s.best.Steps)) {
		for start := 0; start < len(s.best.Steps); {
			end := min(start+size, len(s.best.Steps))
			if !s.try(without(s.best, func(i int) bool { return start <= i && i < end })) {
				start += size
			}
		}
	}
}

// cost orders traces from simple to involved. Every success lowers it, so shrinking ends.
func (s *shrinker) cost(t trace.Trace) []int {
	var unusual, words, untidy, choices int
	for feature, on := range t.Features {
		if on != s.defaults[feature] {
			unusual++
		}
	}
	if t.Format > 1 {
		unusual++
	}
	for _, reset := range settingResets {
		if reset(t.Settings) != t.Settings {
			unusual++
		}
	}
	tidy := tidied(t)
	for i, step := range t.Steps {
		words += weight(step)
		choices += s.own.Rank(step.Words)
		if other := tidy.Steps[i]; other.String() != step.String() {
			untidy = 1
		}
	}
	return []int{len(t.Steps), len(namesIn(t, podOf)), unusual, words, turnsCost(t), untidy, choices}
}

// weight says how much there is to read in a step.
func weight(step trace.Step) int {
	line := step.String()
	n := 4*(strings.Count(line, " ")+strings.Count(line, "/")+bits.OnesCount8(uint8(step.Pending))) + len(step.Duration.String())
	if step.Op == trace.Update || step.Plugins&^trace.FitPlugin.Set() != 0 || step.Priority < 0 || step.Priority > 1 {
		n++
	}
	if step.Changes.Has(trace.Hold|trace.Unhold) || step.Wait {
		n++
	}
	return n
}

// without drops the steps at some indexes. Steps that ran at once with a dropped one stay together, and keep its turns.
func without(t trace.Trace, drop func(index int) bool) trace.Trace {
	var kept []trace.Step
	// leader is the first step of the current batch, for as long as none of the batch has been kept.
	var leader *trace.Step
	for i, step := range t.Steps {
		if !step.Concurrent {
			leader = &t.Steps[i]
		}
		if drop(i) {
			continue
		}
		if leader != nil {
			step.Wait = step.Wait || step.Concurrent && step.Op == trace.Pop
			step.Concurrent, step.Turns = false, leader.Turns
		}
		kept, leader = append(kept, step), nil
	}
	t.Steps = kept
	return t
}
