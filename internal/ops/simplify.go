package ops

import "github.com/queueconform/queueconform/trace"

// Vary collects simpler versions of a step. If applies is true, it calls change on a copy of the step and keeps the copy.
type Vary func(applies bool, change func(*trace.Step))

// Simpler returns the versions of a step that have one option removed or simplified, for the shrinker to try.
func Simpler(step trace.Step) (versions []trace.Step) {
	vary := func(applies bool, change func(*trace.Step)) {
		if applies {
			version := step
			change(&version)
			versions = append(versions, version)
		}
	}
	vary(step.Concurrent, func(s *trace.Step) { s.Concurrent = false })
	if simpler := Of(step.Op).Simpler; simpler != nil {
		simpler(step, vary)
	}
	return versions
}

// Rewrites returns replacements for step that might also do the work of dropped, a step that the shrinker is removing.
func Rewrites(step, dropped trace.Step) (versions []trace.Step) {
	if rewrites := Of(step.Op).Rewrites; rewrites != nil {
		versions = rewrites(step, dropped)
	}
	for i := range versions {
		versions[i].Concurrent, versions[i].Turns = step.Concurrent, step.Turns
	}
	return versions
}

func withoutError(s trace.Step, vary Vary) {
	vary(s.Error, func(s *trace.Step) { s.Error = false })
}

func withLowerPriority(s trace.Step, vary Vary) {
	vary(s.Priority != 0, func(s *trace.Step) { s.Priority = 0 })
	vary(s.Priority > 1, func(s *trace.Step) { s.Priority = 1 })
}

// asWake offers the common steps that wake or gate a pod as replacements for another step about that pod.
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
