package session

import (
	"maps"
	"slices"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/internal/count"
	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// usualMoves are those that the contract calls for. Other moves are reported only if they are seen.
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

var placeNeeds = [count.Places]profile.Capability{
	trace.Backoff:       profile.Backoff,
	trace.Unschedulable: profile.Parking,
	trace.Gated:         profile.Gates,
	trace.Incomplete:    profile.Groups,
	trace.Pending:       profile.Groups,
	trace.Assumed:       profile.Binding,
	trace.Bound:         profile.Binding,
}

func moveNeeds(from, to trace.Place) profile.Capability {
	needs := profile.Listing | placeNeeds[from] | placeNeeds[to]
	if from == trace.Unschedulable && to == trace.Backoff {
		needs |= profile.Objects // A key that is woken owes no backoff.
	}
	return needs
}

// conditionNeeds holds what some conditions need beyond what their rule does.
var conditionNeeds = map[condition.Condition]profile.Capability{
	condition.UpdatedInFlight:  profile.Updates,
	condition.LateWrite:        profile.Watch,
	condition.EventWoke:        profile.Events,
	condition.EventSkipped:     profile.Events | profile.Hints,
	condition.EventFiltered:    profile.Events | profile.Hints | profile.Gates,
	condition.HintFailed:       profile.Events | profile.Hints,
	condition.UpdateWoke:       profile.Updates,
	condition.UpdateSkipped:    profile.Updates | profile.Hints,
	condition.ActivatedBackoff: profile.Backoff,
	condition.PoppedEarly:      profile.Backoff | profile.Objects,
	condition.BackoffOwed:      profile.Objects,
	condition.PendingWake:      profile.Objects,
	condition.ActivatedParked:  profile.Parking,
	condition.NominationKept:   profile.Nominating,
	condition.NominatedTooLate: profile.Nominating,
	condition.PreCheckFailed:   profile.PreChecking,
	condition.ActivatedSeveral: profile.MassActivation,
	condition.TreePopped:       profile.Composing,
}

// coverage lists what was reached, and with a count of zero what the run could have reached and did not.
func (s *Session) coverage() (c report.Coverage) {
	if s.profile.Capabilities.Has(profile.Auditing) {
		for _, note := range slices.Sorted(maps.Keys(s.tally.Notes)) {
			c.Conditions = append(c.Conditions, report.Count{Name: check.PluginWake.Name + ": " + note, Count: s.tally.Notes[note]})
		}
		return c
	}
	// The invariants call for no move, and have no conditions.
	inReach := func(needs profile.Capability) bool { return s.lacks(needs) == "" && !s.opts.Scope.Invariants }
	for from := range count.Places {
		for to := range count.Places {
			n := s.tally.Moves[from][to]
			if n > 0 || slices.Contains(usualMoves[from], to) && inReach(moveNeeds(from, to)) {
				c.Moves = append(c.Moves, report.Count{Name: from.String() + " -> " + to.String(), Count: n})
			}
		}
	}
	for cond := range condition.All() {
		if rule := check.Of(cond.Rule()); inReach(rule.Needs|conditionNeeds[cond]) && !s.skips(rule.Name) {
			c.Conditions = append(c.Conditions, report.Count{Name: cond.Rule() + ": " + cond.String(), Count: s.tally.Conditions[cond]})
		}
	}
	return c
}
