package shrink

import (
	"iter"
	"slices"

	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// The passes that try every pair or triple of steps leave longer traces alone.
const (
	longestForPairs = 30
	// Past this length the pairs are so many that they are tried last.
	shortForPairs      = 18
	longestForTriples  = 12
	longestForRewrites = 9
)

func withoutPairs(longest int) pass {
	return func(t trace.Trace) iter.Seq[trace.Trace] {
		return func(yield func(trace.Trace) bool) {
			for i, j := range pairs(len(t.Steps), longest) {
				if !yield(without(t, func(k int) bool { return k == i || k == j })) {
					return
				}
			}
		}
	}
}

// withoutTriples can drop a whole lap of pop, fail and wake. In a long trace it tries only neighbours.
func withoutTriples(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for i := range t.Steps {
			if !yield(without(t, func(k int) bool { return i <= k && k < i+3 })) {
				return
			}
		}
		for i, j := range pairs(len(t.Steps), longestForTriples) {
			for last := j + 1; last < len(t.Steps); last++ {
				if !yield(without(t, func(k int) bool { return k == i || k == j || k == last })) {
					return
				}
			}
		}
	}
}

// pairs yields each i < j < n, or nothing if n is past the limit.
func pairs(n, limit int) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for j := 0; j < n && n <= limit; j++ {
			for i := range j {
				if !yield(i, j) {
					return
				}
			}
		}
	}
}

var settingResets = []func(trace.Settings) trace.Settings{
	func(s trace.Settings) trace.Settings {
		s.InitialBackoff = trace.DefaultSettings().InitialBackoff
		return s
	},
	func(s trace.Settings) trace.Settings {
		s.MaxBackoff = trace.DefaultSettings().MaxBackoff
		return s
	},
	func(s trace.Settings) trace.Settings {
		s.MaxUnschedulable = trace.DefaultSettings().MaxUnschedulable
		return s
	},
}

// plainerHeader tries the first format, and the default of each feature gate and setting.
func (s *shrinker) plainerHeader(t trace.Trace) iter.Seq[trace.Trace] {
	first := t
	first.Format = 0
	variants := []trace.Trace{first}
	for _, feature := range trace.KnownFeatures() {
		if on, ok := t.Features[feature]; ok && on != s.defaults[feature] {
			variant := t.Clone()
			variant.Features[feature] = !on
			variants = append(variants, variant)
		}
	}
	for _, reset := range settingResets {
		if variant := t; reset(t.Settings) != t.Settings {
			variant.Settings = reset(t.Settings)
			// If the last step was a wait, the drain works out the right one for the new setting.
			variants = append(variants, variant, without(variant, func(i int) bool { return i == len(t.Steps)-1 }))
		}
	}
	return slices.Values(variants)
}

// withLaterPops replaces a pop that waits by one after, or at once with, the step that serves it.
func withLaterPops(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for i, j := range pairs(len(t.Steps), longestForPairs) {
			if !t.Steps[i].Wait {
				continue
			}
			for _, concurrent := range []bool{false, true} {
				moved := t
				moved.Steps = slices.Insert(slices.Clone(t.Steps), j+1, trace.Step{Op: trace.Pop, Concurrent: concurrent})
				if !yield(without(moved, func(k int) bool { return k == i })) {
					return
				}
			}
		}
	}
}

func withPlainerSteps(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for i, step := range t.Steps {
			for _, plain := range ops.Simpler(step) {
				if !yield(replaced(t, i, plain)) {
					return
				}
			}
		}
	}
}

// plainerOwnSteps tries an earlier choice for each word of the target's own steps.
func (s *shrinker) plainerOwnSteps(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for i, step := range t.Steps {
			for _, words := range s.own.Simpler(step.Words) {
				step.Words = words
				if !yield(replaced(t, i, step)) {
					return
				}
			}
		}
	}
}

// withOtherRejectors changes the plugin of a failure, which may let a later step be plainer.
func withOtherRejectors(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for i, j := range pairs(len(t.Steps), longestForRewrites) {
			fail := t.Steps[i]
			if fail.Plugins != trace.FitPlugin.Set() || fail.Pending != 0 || t.Steps[j].Op != trace.Update {
				continue
			}
			fail.Plugins = trace.AffinityPlugin.Set()
			for _, plain := range ops.Simpler(t.Steps[j]) {
				if !yield(replaced(replaced(t, i, fail), j, plain)) {
					return
				}
			}
		}
	}
}

// withTwoStepsAsOne drops one step and rewrites another. It gets from one way of
// reaching a fault to a shorter one, which deleting steps never can.
func withTwoStepsAsOne(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		try := func(drop, rewrite int) bool {
			return !slices.ContainsFunc(ops.Rewrites(t.Steps[rewrite], t.Steps[drop]), func(step trace.Step) bool {
				return !yield(without(replaced(t, rewrite, step), func(k int) bool { return k == drop }))
			})
		}
		for i, j := range pairs(len(t.Steps), longestForRewrites) {
			if !try(i, j) || !try(j, i) {
				return
			}
		}
	}
}

func replaced(t trace.Trace, index int, step trace.Step) trace.Trace {
	t.Steps = slices.Clone(t.Steps)
	t.Steps[index] = step
	return t
}
