package generate

import (
	"slices"

	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/profile"
)

// chooseThemes keeps a trace to a few of the themes of the target's steps, so that what one step makes another reads.
// It returns the openings of those themes, which are then not drawn.
func (w *writer) chooseThemes() (openings profile.OwnSteps) {
	themes := w.Own.Themes()
	if len(themes) == 0 {
		return nil
	}
	chosen := []string{""}
	for range kinds.Pick(w.Dice, 1, 1, 1, 2, 2, 3) {
		chosen = append(chosen, kinds.Pick(w.Dice, themes...))
	}
	var drawn profile.OwnSteps
	for _, own := range w.Own {
		switch {
		case !slices.Contains(chosen, own.Theme):
		case own.Opens:
			openings = append(openings, own)
		default:
			drawn = append(drawn, own)
		}
	}
	if len(drawn) > 0 {
		w.Own = drawn
	}
	return openings
}

// open takes the openings in order. It leaves one out now and then, since a pod may wait for what is missing.
func (w *writer) open(openings profile.OwnSteps) {
	for _, own := range openings {
		if !w.OneIn(10) {
			w.take(own.Step(w.IntN))
		}
	}
}
