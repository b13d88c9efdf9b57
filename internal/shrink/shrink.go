// Package shrink makes a failing trace shorter and simpler while it still fails.
package shrink

import (
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// Test runs a trace and reports whether it still has the violation. If so, it also returns the steps that were taken, up to the
// step that broke the rule. Those steps may include part of the drain.
type Test func(trace.Trace) (trace.Trace, bool)

// pass yields candidates: modified copies of a trace that may be simpler.
type pass func(trace.Trace) iter.Seq[trace.Trace]

// Trace returns the simplest version of t that it can find for which test reports true.
// It prefers the target's defaults for feature gates, and earlier choices for the words of custom steps.
func Trace(t trace.Trace, info capability.Info, test Test) trace.Trace {
	s := newShrinker(t, info, test)
	return s.run(s.passes())
}

type shrinker struct {
	best     trace.Trace
	defaults trace.Features
	custom   capability.CustomSteps
	test     Test
	tried    map[string]bool
}

func newShrinker(t trace.Trace, info capability.Info, test Test) *shrinker {
	return &shrinker{best: t, defaults: info.Defaults(), custom: info.Custom, test: test, tried: map[string]bool{}}
}

// passes returns the passes in the order in which they are tried, the cheap passes first.
func (s *shrinker) passes() []pass {
	return []pass{
		withoutEachName, withFewerTurns, s.withSimplerHeader, inOneNamespace, withoutPairs(shortForPairs), withMergedPods,
		withLaterPops, withSimplerSteps, withoutTriples, withTwoStepsAsOne, withOtherRejectors,
		withTidyNames, withoutPairs(longestForPairs),
	}
}

// run starts again from the first pass after every improvement, until no pass can improve the trace.
func (s *shrinker) run(passes []pass) trace.Trace {
	for improved := true; improved; {
		s.dropRuns()
		s.dropWords()
		improved = slices.ContainsFunc(passes, s.improve)
	}
	return s.best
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
	dropUnusedTurns(t.Steps)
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

// dropRuns deletes runs of consecutive steps. It starts with half of the trace, and halves the length down to single steps.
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

// dropWords simplifies each custom step in turn. A pass would start again after each word, and a whole system takes long to run.
func (s *shrinker) dropWords() {
	for i := 0; i < len(s.best.Steps); {
		step := s.best.Steps[i]
		simplified := step.Op == trace.Do && slices.ContainsFunc(s.custom.Simpler(step.Words), func(words []string) bool {
			step.Words = words
			return s.try(replaced(s.best, i, step))
		})
		if !simplified {
			i++
		}
	}
}

// cost measures how complex a trace is, most important criterion first. Each accepted candidate must cost less, so shrinking ends.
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
		choices += s.custom.Rank(step.Words)
		if other := tidy.Steps[i]; other.String() != step.String() {
			untidy = 1
		}
	}
	return []int{len(t.Steps), len(namesIn(t, podOf)), unusual, words, turnsCost(t), untidy, choices}
}

// weight estimates how hard a step is to read. Each word counts, and so do the less common options.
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

// without returns a trace with some steps dropped. What is left of a batch remains a batch, and keeps the batch's turns.
func without(t trace.Trace, drop func(index int) bool) trace.Trace {
	var kept []trace.Step
	// leader is the first step of the current batch. It becomes nil once a step of that batch has been kept.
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
