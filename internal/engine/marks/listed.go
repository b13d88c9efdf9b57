package marks

import (
	"slices"

	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/trace"
)

// OfListed is [Of] for a trace that no model can follow. It takes the pods' places from
// the target's listing after each step, and is told the indexes of the steps that did nothing.
func OfListed(t trace.Trace, listings []observation.Listing, idle []int, message string) Set {
	var earlier observation.Listing
	return gather(t, message, func(i int) ([]Mark, bool) {
		before, after := map[string]trace.Place{}, map[string]trace.Place{}
		follow := func(pod string) { before[pod], after[pod] = earlier.Find(pod).Place, listings[i].Find(pod).Place }
		for _, member := range slices.Concat(earlier, listings[i]) {
			follow(member.Name)
		}
		if aboutOnePod(t.Steps[i]) {
			follow(t.Steps[i].Pod)
		}
		earlier = listings[i]
		return between(before, t.Steps[i], after), slices.Contains(idle, i)
	})
}
