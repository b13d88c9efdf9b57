package shrink

import (
	"iter"
	"slices"

	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// The passes that try every pair or triple of steps are expensive, so they skip traces with more steps than these limits.
const (
	longestForPairs = 30
	// A trace longer than shortForPairs has so many pairs that dropping them is tried only after every other pass.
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

// withoutTriples drops three steps at once, such as a pop, a fail and an event. In a long trace it tries only adjacent steps.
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

// pairs yields every pair of indexes i < j < n, or nothing if n is over the limit.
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

// withSimplerHeader tries trace format 1, and resets each feature gate and each setting to its default.
func (s *shrinker) withSimplerHeader(t trace.Trace) iter.Seq[trace.Trace] {
	first := t
	first.Format = 0
	candidates := []trace.Trace{first}
	for _, feature := range trace.KnownFeatures() {
		if on, ok := t.Features[feature]; ok && on != s.defaults[feature] {
			candidate := t.Clone()
			candidate.Features[feature] = !on
			candidates = append(candidates, candidate)
		}
	}
	for _, reset := range settingResets {
		if candidate := t; reset(t.Settings) != t.Settings {
			candidate.Settings = reset(t.Settings)
			// Also try without the last step: if it is an advance, the drain will find the right duration for the new setting.
			candidates = append(candidates, candidate, without(candidate, func(i int) bool { return i == len(t.Steps)-1 }))
		}
	}
	return slices.Values(candidates)
}

// withLaterPops moves a "pop wait" to just after a later step, as an ordinary pop or as a pop concurrent with that step.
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

func withSimplerSteps(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for i, step := range t.Steps {
			for _, simpler := range ops.Simpler(step) {
				if !yield(replaced(t, i, simpler)) {
					return
				}
			}
		}
	}
}

// withOtherRejectors makes affinity reject a pod in place of fit, and simplifies a later update, which may then still wake the pod.
func withOtherRejectors(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for i, j := range pairs(len(t.Steps), longestForRewrites) {
			fail := t.Steps[i]
			if fail.Plugins != trace.FitPlugin.Set() || fail.Pending != 0 || t.Steps[j].Op != trace.Update {
				continue
			}
			fail.Plugins = trace.AffinityPlugin.Set()
			for _, simpler := range ops.Simpler(t.Steps[j]) {
				if !yield(replaced(replaced(t, i, fail), j, simpler)) {
					return
				}
			}
		}
	}
}

// withTwoStepsAsOne drops one step and rewrites another. It can find a shorter route to a bug, which deleting alone cannot.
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
