package run

import (
	"maps"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/observation"
)

// mostStacks is how many goroutines a finding or an error shows.
const mostStacks = 4

// leaksIn returns one crash for each place at which a finished bubble still has goroutines,
// so that a leak which every trace has does not hide another.
func leaksIn(bubble Bubble) (leaks []*observation.Crash) {
	byPlace := map[string][]string{}
	for _, g := range bubble.Goroutines() {
		where := TargetFrame(g.Frames).Name()
		byPlace[where] = append(byPlace[where], g.Text)
	}
	if len(byPlace) == 0 {
		byPlace[""] = nil // The leak stands even if its stacks cannot be read.
	}
	for _, where := range slices.Sorted(maps.Keys(byPlace)) {
		leaks = append(leaks, &observation.Crash{What: "goroutines left after Close", Where: where, Stacks: joinStacks(byPlace[where])})
	}
	return leaks
}

func joinStacks(texts []string) string {
	return strings.Join(texts[:min(len(texts), mostStacks)], "\n\n")
}
