package model

import (
	"math"
	"slices"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// This file detects the conditions that a report's coverage counts. Nothing here affects a verdict.

// stepCondition is a condition that is detected from a step and the model just before that step.
type stepCondition struct {
	condition contract.Condition
	arises    func(*Model, *trace.Step) bool
}

var stepConditions = [len(opHandlers)][]stepCondition{
	trace.Pop:  {{contract.PopBlocked, (*Model).waits}},
	trace.Fail: {{contract.EndedAfterDelete, podWasDeleted}},
	trace.Done: {{contract.EndedAfterDelete, podWasDeleted}},
	trace.Event: {{contract.PreCheckFailed, func(m *Model, event *trace.Step) bool {
		return slices.ContainsFunc(m.pods, func(p *pod) bool { return p.place().Parked() && failsPreCheck(event, p) })
	}}},
	trace.Activate: {{contract.ActivatedSeveral, func(_ *Model, step *trace.Step) bool { return len(step.Others) > 0 }}},
	trace.CatchUp: {{contract.LateWrite, func(m *Model, _ *trace.Step) bool {
		return len(m.cluster.backlog) > 0
	}}},
	trace.Restart: {{contract.RestartedPublished, func(m *Model, _ *trace.Step) bool {
		for _, o := range m.cluster.objects {
			if o.awaitsNode() && o.nominatedNodeName != "" {
				return true
			}
		}
		return false
	}}},
}

func podWasDeleted(m *Model, step *trace.Step) bool {
	return m.podOf(m.attempts[m.oldestAttempt(step.Pod)]) == nil
}

// popConditions are detected from the pod that a pop is about to take, or from the first member of a group.
var popConditions = []struct {
	condition contract.Condition
	arises    func(*Model, *pod) bool
}{
	{contract.PopWoken, func(m *Model, _ *pod) bool { return m.popper == waiting }},
	{contract.PoppedEarly, func(_ *Model, p *pod) bool { return p.place() == trace.Backoff }},
	{contract.PoppedUpdated, func(_ *Model, p *pod) bool { return p.generation > p.uid }},
	{contract.GroupPopped, func(_ *Model, p *pod) bool { return p.group != "" }},
	{contract.TreePopped, func(m *Model, p *pod) bool {
		return slices.ContainsFunc(m.entryOf(p), func(other *pod) bool { return other.group != p.group })
	}},
	{contract.PoppedAmongOthers, func(m *Model, p *pod) bool {
		return slices.ContainsFunc(m.pods, func(other *pod) bool { return !together(p, other) && m.mustPop(other, other.states[0]) })
	}},
}

func fitCondition(free bool) contract.Condition {
	if free {
		return contract.NodeFree
	}
	return contract.NodeHeld
}

// podCondition is a condition that is detected from what a step did to a pod. It is tried only for the ops in on.
type podCondition struct {
	condition contract.Condition
	on        on
	arises    func(*transition) bool
}

type on []trace.Op

// Sets of ops, named for what they can do to a pod.
var (
	updates   = on{trace.Update, trace.CatchUp, trace.Relist}
	deletions = on{trace.Delete, trace.Withdraw, trace.CatchUp, trace.Relist}
	failures  = on{trace.Fail, trace.Bind, trace.EndGroup}
	joins     = on{trace.Add, trace.Update, trace.Fail}
	wakes     = on{trace.Event, trace.Update, trace.CatchUp, trace.Activate, trace.Advance}
	admits    = slices.Concat(wakes, failures, on{trace.Add, trace.AddGroup, trace.AddComposite})
)

var podConditions = []podCondition{
	{contract.UpdatedInFlight, updates, func(t *transition) bool { return t.stayed(trace.InFlight) && t.updated() }},
	{contract.DeletedRejected, deletions, func(t *transition) bool { return t.came(trace.Gone) && t.before.rejectors != 0 }},

	// Gates.
	{contract.RefusedBeforeActive, admits, func(t *transition) bool { return refusedAwake(t) && !boundForBackoff(t) }},
	{contract.RefusedBeforeBackoff, failures, func(t *transition) bool { return refusedAwake(t) && boundForBackoff(t) }},
	{contract.RefusedWhileParked, wakes, func(t *transition) bool { return t.came(trace.Gated) && t.before.in(trace.Unschedulable) }},
	{contract.RefusedAgain, wakes, func(t *transition) bool { return t.stayed(trace.Gated) && t.after.deadline > t.before.deadline }},
	{contract.GateReopened, wakes, func(t *transition) bool {
		return t.before.in(trace.Gated) && (t.came(trace.Active) || t.came(trace.Backoff))
	}},

	// Waking.
	{contract.ParkedByFailure, on{trace.Fail}, func(t *transition) bool { return t.came(trace.Unschedulable) }},
	{contract.Erred, on{trace.Fail, trace.Bind}, func(t *transition) bool { return !t.before.member && t.failed() && t.step.Plugins == 0 }},
	{contract.WokenInFlight, on{trace.Fail}, func(t *transition) bool {
		return !t.before.member && t.failed() && t.step.Plugins != 0 && !t.after.in(trace.Unschedulable)
	}},
	{contract.EventWoke, on{trace.Event}, func(t *transition) bool { return !t.before.member && t.woken() && !t.step.Error }},
	{contract.HintFailed, on{trace.Event}, func(t *transition) bool { return !t.before.member && t.woken() && t.step.Error }},
	{contract.EventSkipped, on{trace.Event}, func(t *transition) bool { return t.ignored() && !notForItsGate(t) }},
	{contract.EventFiltered, on{trace.Event}, func(t *transition) bool { return t.ignored() && notForItsGate(t) }},
	{contract.UpdateWoke, updates, func(t *transition) bool { return !t.before.member && t.woken() }},
	{contract.UpdateSkipped, updates, func(t *transition) bool { return t.ignored() && t.updated() }},
	{contract.ActivatedParked, on{trace.Activate}, func(t *transition) bool { return t.before.among(parked) }},
	{contract.ActivatedBackoff, on{trace.Activate}, func(t *transition) bool { return t.before.in(trace.Backoff) }},
	{contract.ActivatedInFlight, on{trace.Activate}, func(t *transition) bool { return !t.before.member && t.before.in(trace.InFlight) }},

	// Timers.
	{contract.BackoffEntered, admits, func(t *transition) bool { return t.came(trace.Backoff) }},
	{contract.BackoffHeld, on{trace.Advance}, func(t *transition) bool { return t.stayed(trace.Backoff) && t.backoffRunning() }},
	{contract.BackoffEnded, on{trace.Advance}, func(t *transition) bool { return t.left(trace.Backoff) }},
	{contract.BackoffDoubled, failures, func(t *transition) bool { return t.failed() && t.backoff() > t.model.settings.InitialBackoff }},
	{contract.BackoffCapped, failures, func(t *transition) bool {
		uncapped := math.Ldexp(float64(t.model.settings.InitialBackoff), int(t.after.failures)-1)
		return t.failed() && t.backoff() > 0 && float64(t.backoff()) < uncapped
	}},
	{contract.PendingWake, on{trace.Fail, trace.Event, trace.Update, trace.CatchUp}, func(t *transition) bool {
		return t.after.pendingPlugins != 0 && t.came(trace.Active) && t.backoffRunning()
	}},
	{contract.TimeoutHeld, on{trace.Advance}, func(t *transition) bool { return t.before.among(parked) && !t.woken() }},
	{contract.TimeoutPassed, on{trace.Advance}, func(t *transition) bool {
		return t.before.among(parked) && t.woken() && t.model.now >= t.before.deadline
	}},

	// Nominations.
	{contract.Nominated, on{trace.Add, trace.Update, trace.Nominate}, func(t *transition) bool { return t.step.Node != "" && t.after.nominated }},
	{contract.NominationCleared, on{trace.Update, trace.Nominate, trace.Fail}, func(t *transition) bool {
		return t.before.nominated && !t.after.nominated
	}},
	{contract.NominationKept, updates, func(t *transition) bool {
		return t.updated() && !t.before.in(trace.InFlight) && !t.after.hasNominatedNodeName && t.after.nominated
	}},
	{contract.DeletedNominee, append(on{trace.Done}, deletions...), func(t *transition) bool {
		return t.came(trace.Gone) && t.before.nominated
	}},
	{contract.NominatedTooLate, on{trace.Nominate}, func(t *transition) bool { return t.before.in(trace.Gone) || t.before.in(trace.Bound) }},

	// Groups.
	{contract.MemberIncomplete, joins, func(t *transition) bool { return t.came(trace.Incomplete) }},
	{contract.MemberPending, joins, func(t *transition) bool { return t.came(trace.Pending) }},
	{contract.MembersReadmitted, on{trace.AddGroup, trace.AddComposite}, func(t *transition) bool { return t.left(trace.Incomplete) }},
	{contract.GroupDissolved, on{trace.DeleteGroup, trace.DeleteComposite}, func(t *transition) bool { return t.came(trace.Incomplete) }},
	{contract.MemberJoined, joins, func(t *transition) bool {
		joined := t.after.member && !t.before.among(entryPools) && t.after.among(entryPools)
		return joined && len(t.model.entryOf(t.model.byName[t.step.Pod])) > 1
	}},
	{contract.MemberLeft, deletions, func(t *transition) bool { return t.before.member && t.before.among(entryPools) && t.came(trace.Gone) }},
	{contract.EntryWoken, on{trace.Event, trace.Update, trace.CatchUp}, func(t *transition) bool { return t.before.member && t.woken() }},
	{contract.GroupSucceeded, on{trace.EndGroup}, func(t *transition) bool { return t.left(trace.Pending) && t.step.Outcome == trace.Succeeded }},
	{contract.GroupFailed, on{trace.EndGroup}, func(t *transition) bool { return t.left(trace.Pending) && t.step.Outcome != trace.Succeeded }},

	// Binding.
	{contract.Assumed, on{trace.Assume}, func(t *transition) bool { return t.came(trace.Assumed) }},
	{contract.AssumedNominee, on{trace.Assume}, func(t *transition) bool { return t.before.nominated }},
	{contract.Bound, on{trace.Bind, trace.CatchUp}, func(t *transition) bool { return t.came(trace.Bound) }},
	{contract.BindingFailed, on{trace.Bind}, (*transition).failed},
	{contract.NominatedNodeNameSet, on{trace.Assume}, func(t *transition) bool { return !t.before.hasNominatedNodeName && t.after.hasNominatedNodeName }},
	{contract.NominatedNodeNameCleared, on{trace.Fail, trace.Bind}, func(t *transition) bool { return t.before.hasNominatedNodeName && !t.after.hasNominatedNodeName }},
}

func refusedAwake(t *transition) bool { return t.came(trace.Gated) && !t.before.among(parked) }

func boundForBackoff(t *transition) bool {
	return t.failed() && t.model.popFromBackoff && t.backoffRunning() && t.step.Pending == 0
}

func notForItsGate(t *transition) bool {
	return t.before.in(trace.Gated) && t.before.gatingPlugin&t.step.Trigger.Plugins() == 0
}
