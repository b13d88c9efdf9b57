package generate

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
)

// chooseThemes keeps a trace to a few of the themes of the target's steps, so that what one step makes another reads.
// It returns the openings of those themes, which are then not drawn.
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
	for _, own := range w.Custom {
		switch {
		case !slices.Contains(chosen, own.Theme):
		case own.Opens:
			openings = append(openings, own)
		default:
			drawn = append(drawn, own)
		}
	}
	if len(drawn) > 0 {
		w.Custom = drawn
	}
	return openings
}

// open takes the openings in order. It leaves one out now and then, since a pod may wait for what is missing.
func (w *writer) open(openings capability.CustomSteps) {
	for _, own := range openings {
		if !w.OneIn(10) {
			w.take(own.Step(w.IntN))
		}
	}
}
