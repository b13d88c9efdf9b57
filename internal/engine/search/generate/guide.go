package generate

import (
	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/trace"
)

// candidates is how many steps are proposed for each one taken.
const candidates = 3

// Unguide makes the generator take the first step that it proposes, as a baseline for the guide.
func (g *Generator) Unguide() { g.candidates = 1 }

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

// choose proposes a few steps and takes the one whose transition has
// been seen least. It reports false if the steps that are left out leave none.
func (w *writer) choose(acceptable func(*trace.Step) bool) (trace.Step, bool) {
	w.takeCensus()
	var best struct {
		step         trace.Step
		key          uint32
		focus, score int
	}
	for i := range w.candidates {
		focus, ok := w.propose(acceptable)
		if !ok {
			return trace.Step{}, false
		}
		key := w.transition(&w.draft)
		score := int(*w.guide.count(key)) + 4*int(*w.guide.count(hash(w.last[focus], key)))
		if i == 0 || score < best.score {
			best.step, best.key, best.focus, best.score = w.draft.Step, key, focus, score
		}
	}
	*w.guide.count(best.key)++
	*w.guide.count(hash(w.last[best.focus], best.key))++
	w.last[best.focus] = best.key
	return best.step, true
}

// propose drafts a step that applies and is acceptable, and returns the index of the pod that it was drawn for.
func (w *writer) propose(acceptable func(*trace.Step) bool) (focus int, ok bool) {
	// An advance always will do, so only a run without it comes to the end of these.
	const tries = 1000
	for range tries {
		op, focus := kinds.Pick(w.Dice, w.ops...), w.IntN(w.Pods)
		if w.draft.Draw(op, w.PodName(focus)) && acceptable(&w.draft.Step) {
			return focus, true
		}
	}
	return 0, false
}

// takeCensus counts the pods in each place.
func (w *writer) takeCensus() {
	clear(w.census[:])
	w.pods = w.Model.Pods(w.pods[:0])
	for i := range w.pods {
		w.census[w.pods[i].Place]++
	}
}

// transition is a key for a kind of step meeting a kind of state. It holds
// only what can matter there, so that idle variety earns no credit.
func (w *writer) transition(d *kinds.Draft) uint32 {
	step, pod, drawing := &d.Step, &d.Pod, &kinds.Of(d.Step.Op).Draw
	if !drawing.Concerns(pod.Place) {
		return hash(uint32(step.Op), uint32(pod.Place))
	}
	state := kinds.Flags(pod.Group != "", w.Model.Lagging(), w.Model.Popping(), w.Model.OpenGroup() != "")
	state |= kinds.Flags(w.early, pod.Closed != 0, pod.Rejectors != 0, pod.Nominated != "", pod.Published != "", pod.Blame&^pod.Closed != 0) << 8
	state |= kinds.Flags(w.census[pod.Place] > 1, step.Exclusive && w.census[trace.Assumed]+w.census[trace.Bound] > 0) << 16
	return hash(uint32(step.Op), uint32(pod.Place), state, d.Form())
}
