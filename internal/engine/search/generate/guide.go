package generate

import (
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// candidates is how many steps are proposed for each one taken.
const candidates = 3

// guide counts how often each transition has been taken, and each pair of
// them in a row for one pod. It counts by hash: a collision only blurs the steering.
type guide [1 << 14]uint16

func (g *guide) count(key uint32) *uint16 { return &g[key%uint32(len(g))] }

func hash(values ...uint32) (h uint32) {
	for _, v := range values {
		h = (h ^ v) * 0x9e3779b1
		h ^= h >> 15
	}
	return h
}

func flags(values ...bool) (bits uint32) {
	for i, v := range values {
		if v {
			bits |= 1 << i
		}
	}
	return bits
}

// choose proposes a few steps and takes the one whose transition has been seen least.
func (w *writer) choose(acceptable func(*trace.Step) bool) trace.Step {
	w.takeCensus()
	var best candidate
	var bestKey uint32
	bestScore := -1
	for range candidates {
		c, pod := w.propose(acceptable)
		key := w.transition(&c, &pod)
		score := int(*w.guide.count(key)) + 4*int(*w.guide.count(hash(w.last[c.focus], key)))
		if bestScore < 0 || score < bestScore {
			best, bestKey, bestScore = c, key, score
		}
	}
	*w.guide.count(bestKey)++
	*w.guide.count(hash(w.last[best.focus], bestKey))++
	w.last[best.focus] = bestKey
	return best.step
}

// takeCensus counts the pods in each place.
func (w *writer) takeCensus() {
	clear(w.census[:])
	for pod := range w.model.Pods() {
		w.census[pod.Place]++
	}
}

// transition is a key for a kind of step meeting a kind of state. It holds
// only what can matter there, so that idle variety earns no credit.
func (w *writer) transition(c *candidate, pod *model.Pod) uint32 {
	step := &c.step
	state := flags(pod.Group != "", w.model.Lagging(), w.model.Popping(), w.model.OpenGroup() != "")
	if !concerns(step.Op, pod.Place) {
		return hash(uint32(step.Op), uint32(pod.Place))
	}
	state |= flags(w.early, pod.Closed != 0, pod.Rejectors != 0, pod.Nominated != "", pod.Published != "", pod.Blame&^pod.Closed != 0) << 8
	state |= flags(w.census[pod.Place] > 1, step.Exclusive && w.census[trace.Assumed]+w.census[trace.Bound] > 0) << 16
	var form uint32
	switch step.Op {
	case trace.Add:
		form = flags(step.Changes.Has(trace.Gates|trace.Hold), step.Node != "", step.Group != "")
	case trace.Update:
		form = flags(
			step.Changes.Has(trace.Label|trace.Hold|trace.Unhold) && pod.Rejectors&trace.LabelChange.Plugins() != 0,
			step.Changes.Has(trace.Toleration) && pod.Rejectors&trace.TolerationChange.Plugins() != 0,
			step.Changes.Has(trace.Hold), step.Changes.Has(trace.Unhold|trace.DropGates))
	case trace.Fail:
		form = flags(step.Plugins == 0, step.Pending != 0, step.Plugins&pod.Heard != 0, pod.Heard != 0)
	case trace.Event:
		form = flags(pod.Rejectors&step.Trigger.Plugins() != 0, pod.Blame&step.Trigger.Plugins() != 0, step.Pod != "" && step.Pod != pod.Name)
	default:
		form = flags(step.Error, step.Exclusive, step.Wait, step.Node == "") | uint32(step.Outcome)<<4 | c.variety<<6
	}
	return hash(uint32(step.Op), uint32(pod.Place), state, form)
}

// concerns reports whether a step can move a pod in that place, or change what later moves it.
func concerns(op trace.Op, place trace.Place) bool {
	switch op {
	case trace.Event:
		return place.Parked() || place == trace.InFlight
	case trace.Advance:
		return place.Parked() || place == trace.Backoff
	case trace.Activate:
		return place.Parked() || place == trace.Backoff || place == trace.InFlight
	case trace.Update:
		return place != trace.Gone && place != trace.Active && !place.OnNode()
	case trace.Gate, trace.Ungate, trace.Nominate:
		return false
	default:
		return true
	}
}
