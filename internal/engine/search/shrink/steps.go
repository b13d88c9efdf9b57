package shrink

import (
	"math/bits"
	"strings"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// weight says how much there is to read in a step.
func weight(step trace.Step) int {
	n := 4*(strings.Count(step.String(), " ")+bits.OnesCount8(uint8(step.Pending))) + len(step.Duration.String())
	if step.Op == trace.Update || step.Plugins&^trace.FitPlugin.Set() != 0 || step.Priority < 0 || step.Priority > 1 {
		n++
	}
	if step.Changes.Has(trace.Hold|trace.Unhold) || step.Wait {
		n++
	}
	return n
}

// plainer returns versions of a step with one thing less.
func plainer(step trace.Step) (variants []trace.Step) {
	vary := func(applies bool, change func(*trace.Step)) {
		if variant := step; applies {
			change(&variant)
			variants = append(variants, variant)
		}
	}
	vary(step.Concurrent, func(s *trace.Step) { s.Concurrent = false })
	vary(step.Error, func(s *trace.Step) { s.Error = false })
	vary(step.Wait, func(s *trace.Step) { s.Wait = false })
	vary(step.Exclusive, func(s *trace.Step) { s.Exclusive = false })
	vary(step.Priority != 0, func(s *trace.Step) { s.Priority = 0 })
	vary(step.Priority > 1, func(s *trace.Step) { s.Priority = 1 })
	vary(step.Pending != 0, func(s *trace.Step) { s.Pending = 0 })
	vary(step.Op == trace.Event && step.Pod != "", func(s *trace.Step) { s.Pod = "" })
	vary(step.Op == trace.Add && step.Group != "", func(s *trace.Step) { s.Group = "" })
	vary(step.Op == trace.Update, func(s *trace.Step) { s.Op, s.Changes = trace.Add, s.Changes&(trace.Hold|trace.Nominated) })
	for _, plain := range []struct {
		op     trace.Op
		change trace.Changes
	}{{trace.Add, trace.Gates}, {trace.Update, trace.Label}} {
		vary(step.Op == plain.op && step.Changes.Has(trace.Hold|trace.Unhold), func(s *trace.Step) {
			s.Changes = s.Changes&^(trace.Hold|trace.Unhold) | plain.change
		})
	}
	vary(step.Op == trace.Fail, func(s *trace.Step) { s.Plugins, s.Pending = trace.FitPlugin.Set(), 0 })
	for plugin := range step.Plugins.All() {
		vary(true, func(s *trace.Step) { s.Plugins, s.Pending = s.Plugins&^plugin.Set(), s.Pending&^plugin.Set() })
	}
	for change := trace.Label; change != 0; change <<= 1 {
		vary(step.Changes.Has(change) && (step.Op == trace.Add || step.Changes != change), func(s *trace.Step) {
			if s.Changes &^= change; change == trace.Nominated {
				s.Node = ""
			}
		})
	}
	for _, unit := range []time.Duration{time.Minute, 10 * time.Second, time.Second} {
		vary(step.Duration%unit != 0, func(s *trace.Step) { s.Duration = (s.Duration + unit).Truncate(unit) })
		vary(step.Duration%unit != 0 && step.Duration > unit, func(s *trace.Step) { s.Duration = s.Duration.Truncate(unit) })
	}
	vary(step.Duration >= 2*time.Second, func(s *trace.Step) { s.Duration = (s.Duration / 2).Truncate(time.Second) })
	for i := range step.Expectations {
		vary(len(step.Expectations) > 1, func(s *trace.Step) { s.Expectations = s.Expectations[i : i+1] })
	}
	return variants
}

// rewrites returns steps that might do the work of a step and of another that is dropped.
func rewrites(step, dropped trace.Step) (variants []trace.Step) {
	add := func(s trace.Step) {
		s.Concurrent = step.Concurrent
		variants = append(variants, s)
	}
	switch step.Op {
	case trace.Pop, trace.AddGroup, trace.EndGroup:
	case trace.Add:
		for _, change := range []trace.Changes{trace.Gates, trace.Hold} {
			s := step
			s.Changes |= change
			add(s)
		}
		if s := step; dropped.Node != "" {
			s.Changes, s.Node = s.Changes|trace.Nominated, dropped.Node
			add(s)
		}
	case trace.Fail:
		for _, plugins := range []trace.Plugins{0, trace.FitPlugin.Set(), trace.AffinityPlugin.Set()} {
			add(trace.Step{Op: trace.Fail, Pod: step.Pod, Plugins: plugins})
		}
	default:
		if step.Op == trace.Advance && dropped.Op == trace.Advance {
			add(trace.Step{Op: trace.Advance, Duration: step.Duration + dropped.Duration})
		}
		if step.Pod == "" {
			break
		}
		add(trace.Step{Op: trace.Activate, Pod: step.Pod})
		for _, changes := range []trace.Changes{trace.Hold, trace.Hold | trace.Toleration, trace.Label | trace.Toleration} {
			add(trace.Step{Op: trace.Update, Pod: step.Pod, Changes: changes})
		}
	}
	return variants
}
