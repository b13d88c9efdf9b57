package run

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/trace"
)

// record gathers the result of a trace, and gives each violation the steps that led to it.
type record struct {
	check.Result
	trace trace.Trace
	rules check.Rules
	// compare and expected are the run's options of those names.
	compare  bool
	expected []check.Digest
	// taken counts the steps so far: those of the trace, and then those of the drain. The last are current.
	taken          int
	drain, current []trace.Step
	frames         frames
	// from is the index of the first step whose violations count.
	from int
	// omitsDrain leaves the drain out of every violation's trace.
	omitsDrain bool
	// turns are those that the current steps took. Pinned says that the trace has been given such, in a copy of its steps.
	turns  []interleave.Turn
	pinned bool
	// broke holds the ids that the current steps have added.
	broke []string
	// unmet is the first claim of an expect line that did not hold. It is a violation only if no rule fires.
	unmet *check.Violation
}

func (r *record) begin(steps []trace.Step) {
	r.current, r.taken, r.turns, r.broke = steps, r.taken+len(steps), nil, nil
	if r.draining() {
		r.drain = append(r.drain, steps...)
	}
}

// first returns the first n steps that were taken.
func (r *record) first(n int) []trace.Step {
	if n <= len(r.trace.Steps) {
		return slices.Clip(r.trace.Steps[:n])
	}
	return slices.Concat(r.trace.Steps, r.drain[:n-len(r.trace.Steps)])
}

// idle notes that one of the current steps did nothing.
func (r *record) idle(offset int) {
	if index := r.taken - len(r.current) + offset; index < len(r.trace.Steps) {
		r.Idle = append(r.Idle, index)
	}
}

// late notes that a step which is yet to come cannot run at once with the one before it.
func (r *record) late(offset int) { r.Late = append(r.Late, r.taken+offset) }

// tookTurns notes the turns of the current steps. Those that a seed has picked go into the trace, which then needs none.
func (r *record) tookTurns(turns []interleave.Turn, seeded bool) {
	if r.turns = turns; !seeded || len(turns) == 0 || r.draining() {
		return
	}
	if !r.pinned {
		r.pinned, r.trace.Schedule, r.trace.Steps = true, 0, slices.Clone(r.trace.Steps)
	}
	first := &r.trace.Steps[r.taken-len(r.current)]
	first.Concurrent = false
	for _, turn := range turns {
		first.Turns = append(first.Turns, turn.Turn)
	}
}

// add keeps the first violation of each id and place, with the trace so far and what the target logged meanwhile.
// A failure that the base has too does not hide a later failure that the base lacks.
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
			v.Details += "the target logged: " + line + "\n"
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

// traceSoFar returns the trace up to the current step. Before the first, only the whole of it is a trace.
func (r *record) traceSoFar(omitDrain bool) trace.Trace {
	t := r.trace
	if r.taken > 0 && !omitDrain {
		t.Steps = r.first(r.taken)
	}
	return t
}

func (r *record) draining() bool { return r.taken > len(r.trace.Steps) }

func (r *record) addFrame(snapshot check.Snapshot) {
	r.frames.add(moment{Snapshot: snapshot, steps: r.current, turns: r.turns, drain: r.draining(), broke: r.broke})
}

func (r *record) result(tally check.Tally, abandoned bool) check.Result {
	if r.unmet != nil && len(r.Violations) == 0 {
		r.Violations = append(r.Violations, *r.unmet)
	}
	r.Frames, r.Tally, r.Abandoned = r.frames.keep(), tally, abandoned
	return r.Result
}
