package generate

import (
	"cmp"
	"slices"

	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/trace"
)

// sampled is the number of traces in which marks are counted.
const sampled = 20

// Avoid steers the traces around some faults, given what each needs. Every trace goes without one
// mark of each fault. It is one of the rarest, and never one that hardly any trace can do without.
func (g *Generator) Avoid(needs []marks.Set) {
	const rarest, tooCommon = 2, sampled * 9 / 10
	if len(needs) == 0 {
		return
	}
	traces := g.countMarks()
	for _, fault := range needs {
		choices := slices.DeleteFunc(fault.Anytime(), func(word string) bool { return traces[word] == 0 || traces[word] > tooCommon })
		slices.SortStableFunc(choices, func(a, b string) int { return cmp.Compare(traces[a], traces[b]) })
		if len(choices) > 0 {
			g.avoid = append(g.avoid, choices[:min(len(choices), rarest)])
		}
	}
}

// countMarks returns in how many traces each mark of a step arises, of some that avoid nothing.
func (g *Generator) countMarks() map[string]int {
	traces := map[string]int{}
	sampler, source := New(g.profile, g.scope), Seeded(0, 0)
	for range sampled {
		t := sampler.Trace(source)
		m := reference.New(t, g.profile.Traits)
		var words []string
		for _, step := range t.Steps {
			for _, mark := range marks.Play(m, step) {
				words = append(words, mark.Word)
			}
		}
		for _, word := range marks.NewSet(words) {
			traces[word]++
		}
	}
	return traces
}

// forgo picks the marks that one trace goes without.
func (g *Generator) forgo(d kinds.Dice) (words []string) {
	for _, choices := range g.avoid {
		words = append(words, kinds.Pick(d, choices...))
	}
	return words
}

// steering keeps some marks out of one trace.
type steering struct {
	forgone []string
	// refused counts the steps that had one.
	refused  int
	newModel func() reference.Model
}

// play plays a step on the model, unless that brings a forgone mark. It reports whether it did.
func (w *writer) play(step trace.Step) bool {
	// A trace needs a step, even if every first step has such a mark.
	if len(w.forgone) == 0 || len(w.steps) == 0 && w.refused >= mostRefused-1 {
		w.Model.Play(step)
		return true
	}
	if !slices.ContainsFunc(marks.Play(w.Model, step), func(mark marks.Mark) bool { return slices.Contains(w.forgone, mark.Word) }) {
		return true
	}
	// A model cannot take a step back.
	w.Model = w.newModel()
	for _, taken := range w.steps {
		w.Model.Play(taken)
	}
	w.refused++
	return false
}

// mostRefused ends a trace that can hardly go on without a forgone mark.
const mostRefused = 20
