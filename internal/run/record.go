package run

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/trace"
)

// record builds the result of one trace. It attaches to each violation the steps that led to it.
type record struct {
	check.Result
	trace trace.Trace
	rules check.Rules
	// compare and expected are copies of [Options.Compare] and [Options.Expected].
	compare  bool
	expected []check.Digest
	// taken counts the steps begun so far, drain included. drain holds the drain's steps, and current the running step or batch.
	taken          int
	drain, current []trace.Step
	frames         frames
	// from makes add ignore violations until this many steps have begun.
	from int
	// omitsDrain leaves the drain out of every violation's trace.
	omitsDrain bool
	// turns are the turns of the current batch. turnsStored is true once trace.Steps is a private copy, to which turns are added.
	turns       []interleave.Turn
	turnsStored bool
	// broke holds the ids of the violations that were kept during the current steps.
	broke []string
	// unmet is the first expect line that did not hold. It is reported only if the trace breaks no other rule.
	unmet *check.Violation
}

func (r *record) begin(steps []trace.Step) {
	r.current, r.taken, r.turns, r.broke = steps, r.taken+len(steps), nil, nil
}

// addToDrain stores the drain's next step, and returns it for [record.begin].
func (r *record) addToDrain(step trace.Step) []trace.Step {
	const usualLength = 16
	if r.drain == nil {
		r.drain = make([]trace.Step, 0, usualLength)
	}
	r.drain = append(r.drain, step)
	return slices.Clip(r.drain[len(r.drain)-1:])
}

// allSteps yields the trace's steps, and then the drain's steps so far. It leaves out steps that are taken during the iteration.
func (r *record) allSteps(yield func(*trace.Step) bool) {
	for _, steps := range [...][]trace.Step{r.trace.Steps, r.drain} {
		for i := range steps {
			if !yield(&steps[i]) {
				return
			}
		}
	}
}

// first returns the first n steps that were taken.
func (r *record) first(n int) []trace.Step {
	if n <= len(r.trace.Steps) {
		return slices.Clip(r.trace.Steps[:n])
	}
	return slices.Concat(r.trace.Steps, r.drain[:n-len(r.trace.Steps)])
}

// idle records that the step at this offset in the current batch did nothing. Steps of the drain are not recorded.
func (r *record) idle(offset int) {
	if index := r.taken - len(r.current) + offset; index < len(r.trace.Steps) {
		r.Idle = append(r.Idle, index)
	}
}

// late records that an "and" step could not join its batch, and so will run after it. offset counts from the batch's first step.
func (r *record) late(offset int) { r.Late = append(r.Late, r.taken+offset) }

// tookTurns records the turns of the current batch. If the schedule seed picked them, they are written into the trace and the seed
// is cleared, so that a saved finding replays the same interleaving.
func (r *record) tookTurns(turns []interleave.Turn, seeded bool) {
	if r.turns = turns; !seeded || len(turns) == 0 || r.draining() {
		return
	}
	if !r.turnsStored {
		r.turnsStored, r.trace.Schedule, r.trace.Steps = true, 0, slices.Clone(r.trace.Steps)
	}
	first := &r.trace.Steps[r.taken-len(r.current)]
	first.Concurrent = false
	for _, turn := range turns {
		first.Turns = append(first.Turns, turn.Turn)
	}
}

// add keeps the first violation for each id and crashing function, and attaches the trace so far and the target's log. A violation
// that the base has too does not hide a later violation with the same id that the base lacks.
func (r *record) add(violations []check.Violation, logged []string) {
	for _, v := range violations {
		if r.taken < r.from {
			continue
		}
		v.Step = min(r.taken, len(r.trace.Steps)+1)
		if r.compare {
			digest := v.Digest()
			if r.Digests = append(r.Digests, digest); slices.Contains(r.expected, digest) {
				v.OnBase = check.Shared
			}
		}
		if slices.ContainsFunc(r.Violations, func(kept check.Violation) bool {
			return kept.ID == v.ID && kept.Where == v.Where && kept.OnBase == v.OnBase
		}) {
			continue
		}
		rule := r.rules.Of(v.ID)
		v.InDrain = r.draining() && (r.omitsDrain || rule.OmitsDrain)
		v.Trace = r.traceSoFar(v.InDrain)
		for _, line := range logged {
			v.Details = strings.TrimSpace(v.Details) + "\nthe target logged: " + line
		}
		v.Details = strings.TrimSpace(v.Details)
		switch {
		case rule != check.Expect:
			r.Violations, r.broke = append(r.Violations, v), append(r.broke, v.ID)
		case r.unmet == nil && len(r.Violations) == 0:
			unmet := v
			r.unmet, r.broke = &unmet, append(r.broke, v.ID)
		}
	}
}

// traceSoFar returns the trace up to the current step. It returns the whole trace if no step has begun, or if omitDrain is set.
func (r *record) traceSoFar(omitDrain bool) trace.Trace {
	t := r.trace
	if r.taken > 0 && !omitDrain {
		t.Steps = r.first(r.taken)
	}
	return t
}

func (r *record) draining() bool { return r.taken > len(r.trace.Steps) }

func (r *record) addFrame(snapshot check.Snapshot) {
	r.frames.add(pendingFrame{Snapshot: snapshot, steps: r.current, turns: r.turns, drain: r.draining(), broke: r.broke})
}

func (r *record) result(tally check.Tally, abandoned bool) check.Result {
	if r.unmet != nil && len(r.Violations) == 0 {
		r.Violations = append(r.Violations, *r.unmet)
	}
	r.Frames, r.Tally, r.Abandoned = r.frames.keep(), tally, abandoned
	return r.Result
}
