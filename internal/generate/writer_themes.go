package generate

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// chooseThemes limits a trace to the custom steps of a few themes, so that the steps tend to work on the same objects.
// It returns the opening steps of those themes, and removes them from the steps that are drawn at random.
func (w *writer) chooseThemes() (openings capability.CustomSteps) {
	themes := w.Custom.Themes()
	if len(themes) == 0 {
		return nil
	}
	chosen := []string{""}
	for range ops.Pick(w.Dice, 1, 1, 1, 2, 2, 3) {
		chosen = append(chosen, ops.Pick(w.Dice, themes...))
	}
	var drawn capability.CustomSteps
	for _, custom := range w.Custom {
		switch {
		case !slices.Contains(chosen, custom.Theme):
		case custom.Opens:
			openings = append(openings, custom)
		default:
			drawn = append(drawn, custom)
		}
	}
	if len(drawn) > 0 {
		w.Custom = drawn
	}
	return openings
}

// takeOpenings takes the opening steps in order. It sometimes skips one, so that a pod has a missing object to wait for.
func (w *writer) takeOpenings(openings capability.CustomSteps) {
	for _, custom := range openings {
		if !w.OneIn(10) {
			w.take(custom.Step(w.IntN))
			w.takeSequel(custom.Then)
		}
	}
}

// takeSequel takes the steps that must follow the last custom step. Each usually names the same object as the step before it.
func (w *writer) takeSequel(forms []capability.Form) {
	for _, form := range forms {
		if !w.OneIn(4) {
			form = form.Narrow(w.LastWords)
		}
		w.take(trace.Step{Op: trace.Do, Words: form.Choose(w.IntN)})
	}
}
