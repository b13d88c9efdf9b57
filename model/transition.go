package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// transition is what one step, or the passing of time, did to one pod.
type transition struct {
	// model is the model after the step.
	model         *Model
	step          *trace.Step
	before, after snapshot
}

// snapshot sums up all possible states of a pod at one moment.
type snapshot struct {
	generation                              int64
	timestamp, backoffEnd, deadline         time.Duration
	failures                                int32
	places                                  Places
	rejectors, pendingPlugins, gatingPlugin trace.Plugins
	member, nominated, hasNominatedNodeName bool
}

// snapshotOf returns the snapshot of p, which is nil for a pod that is gone.
func snapshotOf(p *pod) snapshot {
	if p == nil {
		return snapshot{places: only(trace.Gone)}
	}
	first := &p.states[0]
	shot := snapshot{
		member: p.group != "", nominated: p.nominatedTo != "", hasNominatedNodeName: p.nominatedNodeName != "",
		generation: p.generation, timestamp: first.timestamp, backoffEnd: first.backoffEnd, failures: first.failures(),
	}
	for _, s := range p.states {
		shot.places |= only(s.place)
		shot.rejectors |= s.rejectors
		shot.pendingPlugins |= s.pendingPlugins
		shot.gatingPlugin |= s.gatingPlugin
		shot.deadline = max(shot.deadline, s.timeout.until)
	}
	return shot
}

// Sets of places that the conditions test for.
const (
	parked     Places = 1<<trace.Unschedulable | 1<<trace.Gated
	awake      Places = 1<<trace.Active | 1<<trace.Backoff
	entryPools        = parked | awake
)

func (s *snapshot) in(place trace.Place) bool { return s.places.Has(place) }

func (s *snapshot) among(places Places) bool { return s.places&places != 0 }

func (t *transition) came(to trace.Place) bool { return !t.before.in(to) && t.after.in(to) }

func (t *transition) left(from trace.Place) bool { return t.before.in(from) && !t.after.in(from) }

func (t *transition) stayed(in trace.Place) bool { return t.before.in(in) && t.after.in(in) }

func (t *transition) updated() bool {
	return !t.before.in(trace.Gone) && t.after.generation > t.before.generation
}

// failed reports whether the pod or its entry was requeued after a failed attempt or binding.
func (t *transition) failed() bool {
	return !t.before.among(entryPools) && t.after.among(entryPools) && t.after.failures > 0
}

// woken reports whether a parked pod may have been woken, even if a gate then parked it again.
func (t *transition) woken() bool {
	sentOn := t.after.among(awake &^ t.before.places)
	return t.before.among(parked) && (sentOn || t.after.deadline > t.before.deadline)
}

// ignored reports whether a parked pod that is in no group stayed parked without being woken.
func (t *transition) ignored() bool {
	return !t.before.member && t.before.among(parked) && t.after.among(parked) && !t.woken()
}

func (t *transition) backoffRunning() bool { return t.model.now < t.after.backoffEnd }

// backoff returns the length of the backoff from the last failure. It is negative if backoff is turned off.
func (t *transition) backoff() time.Duration { return t.after.backoffEnd - t.after.timestamp }
