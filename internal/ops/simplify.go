package ops

import "github.com/queueconform/queueconform/trace"

// Vary offers the variant of a step that change makes, if it applies.
type Vary func(applies bool, change func(*trace.Step))

// Simpler returns versions of a step with one thing less.
func Simpler(step trace.Step) (variants []trace.Step) {
	vary := func(applies bool, change func(*trace.Step)) {
		if applies {
			variant := step
			change(&variant)
			variants = append(variants, variant)
		}
	}
	vary(step.Concurrent, func(s *trace.Step) { s.Concurrent = false })
	if plainer := Of(step.Op).Simpler; plainer != nil {
		plainer(step, vary)
	}
	return variants
}

// Rewrites returns steps that might do the work of a step and of another that is dropped.
func Rewrites(step, dropped trace.Step) (variants []trace.Step) {
	if rewrites := Of(step.Op).Rewrites; rewrites != nil {
		variants = rewrites(step, dropped)
	}
	for i := range variants {
		variants[i].Concurrent, variants[i].Turns = step.Concurrent, step.Turns
	}
	return variants
}

func withoutError(s trace.Step, vary Vary) {
	vary(s.Error, func(s *trace.Step) { s.Error = false })
}

func withLowerPriority(s trace.Step, vary Vary) {
	vary(s.Priority != 0, func(s *trace.Step) { s.Priority = 0 })
	vary(s.Priority > 1, func(s *trace.Step) { s.Priority = 1 })
}

// asWake rewrites a step as each of the usual ways to wake or gate its pod.
func asWake(s, _ trace.Step) []trace.Step {
	if s.Pod == "" {
		return nil
	}
	return []trace.Step{
		{Op: trace.Activate, Pod: s.Pod},
		{Op: trace.Update, Pod: s.Pod, Changes: trace.Hold},
		{Op: trace.Update, Pod: s.Pod, Changes: trace.Hold | trace.Toleration},
		{Op: trace.Update, Pod: s.Pod, Changes: trace.Label | trace.Toleration},
	}
}
