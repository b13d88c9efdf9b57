package session

import (
	"maps"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// usualMoves lists the moves between places that the contract requires. Any other move is reported only if it happened.
var usualMoves = map[trace.Place][]trace.Place{
	trace.Gone:          {trace.Active, trace.Gated, trace.Incomplete, trace.Pending},
	trace.Active:        {trace.Gone, trace.InFlight, trace.Incomplete},
	trace.Backoff:       {trace.Gone, trace.Active, trace.Incomplete},
	trace.Unschedulable: {trace.Gone, trace.Active, trace.Backoff, trace.Gated},
	trace.Gated:         {trace.Gone, trace.Active, trace.Backoff, trace.Incomplete},
	trace.Incomplete:    {trace.Gone, trace.Active, trace.Gated, trace.Pending},
	trace.Pending:       {trace.Gone, trace.Active, trace.Backoff, trace.Gated, trace.Incomplete},
	trace.InFlight:      {trace.Gone, trace.Active, trace.Backoff, trace.Unschedulable, trace.Gated, trace.Incomplete, trace.Pending, trace.Assumed},
	trace.Assumed:       {trace.Gone, trace.Backoff, trace.Bound},
	trace.Bound:         {trace.Gone},
}

var placeNeeds = [contract.NumPlaces]capability.Set{
	trace.Backoff:       capability.Backoff,
	trace.Unschedulable: capability.Parking,
	trace.Gated:         capability.Gates,
	trace.Incomplete:    capability.Groups,
	trace.Pending:       capability.Groups,
	trace.Assumed:       capability.Binding,
	trace.Bound:         capability.Binding,
}

func moveNeeds(from, to trace.Place) capability.Set {
	needs := capability.Listing | placeNeeds[from] | placeNeeds[to]
	if from == trace.Unschedulable && to == trace.Backoff {
		needs |= capability.Objects // In a queue of keys, a woken key skips backoff.
	}
	return needs
}

// conditionNeeds lists the capabilities that a condition needs in addition to the capabilities of its rule.
var conditionNeeds = map[contract.Condition]capability.Set{
	contract.UpdatedInFlight:  capability.Updates,
	contract.LateWrite:        capability.Watch,
	contract.EventWoke:        capability.Events,
	contract.EventSkipped:     capability.Events | capability.Hints,
	contract.EventFiltered:    capability.Events | capability.Hints | capability.Gates,
	contract.HintFailed:       capability.Events | capability.Hints,
	contract.UpdateWoke:       capability.Updates,
	contract.UpdateSkipped:    capability.Updates | capability.Hints,
	contract.ActivatedBackoff: capability.Backoff,
	contract.PoppedEarly:      capability.Backoff | capability.Objects,
	contract.BackoffEntered:   capability.Objects,
	contract.PendingWake:      capability.Objects | capability.PendingStatus | capability.Parking,
	contract.ActivatedParked:  capability.Parking,
	contract.NominationKept:   capability.Nominating,
	contract.NominatedTooLate: capability.Nominating,
	contract.PreCheckFailed:   capability.PreChecking,
	contract.ActivatedSeveral: capability.MassActivation,
	contract.TreePopped:       capability.Composing,
}

// coverage counts the moves and conditions that the run reached. Those that were possible but never reached get a count of 0.
func (s *Session) coverage() (c report.Coverage) {
	if s.info.System != nil {
		for _, note := range slices.Sorted(maps.Keys(s.tally.Notes)) {
			c.Conditions = append(c.Conditions, report.Count{Name: note, Count: s.tally.Notes[note]})
		}
		return c
	}
	// Under --invariants no move or condition is expected, so none is listed as unreached.
	inReach := func(needs capability.Set) bool { return s.lacks(needs) == "" && !s.opts.Scope.Invariants }
	for from := range contract.NumPlaces {
		for to := range contract.NumPlaces {
			n := s.tally.Moves[from][to]
			if n > 0 || slices.Contains(usualMoves[from], to) && inReach(moveNeeds(from, to)) {
				c.Moves = append(c.Moves, report.Count{Name: from.String() + " -> " + to.String(), Count: n})
			}
		}
	}
	for cond := range contract.Conditions() {
		if rule := check.Of(cond.Rule()); inReach(rule.Needs|conditionNeeds[cond]) && !s.skips(rule.Name) {
			c.Conditions = append(c.Conditions, report.Count{Name: cond.Rule() + ": " + cond.String(), Count: s.tally.Conditions[cond]})
		}
	}
	return c
}
