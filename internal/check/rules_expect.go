package check

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/trace"
)

// Expect is the rule that checks the expect lines of a hand-written trace.
var Expect = &Rule{
	Name:      "expect",
	Sentence:  "Every expect line in a trace is true when it is reached.",
	nonFatal:  true,
	invariant: true,
	anyTarget: true,
	Symptoms:  []string{"unmet"},
	checkExpect: func(p *pass, want trace.Expectation) {
		p.countChecks(1)
		got := want
		got.Want = observedValue(p.after, want)
		if got != want {
			p.report("unmet", "expect", want.String(), got.String())
		}
	},
}

// observedValue returns the value that the target shows for the subject of a claim, spelled as in an expect line.
func observedValue(seen *observation.Observation, claim trace.Expectation) string {
	var found []string
	add := func(matches bool, value string) {
		if matches {
			found = append(found, value)
		}
	}
	switch claim.Subject {
	case trace.PodPlace:
		return seen.Listing.Find(claim.Name).Place.String()
	case trace.PendingGauge:
		for _, reading := range seen.Totals(nil) {
			add(reading.Pool.String() == claim.Name && !slices.Contains(found, formatNumber(reading.Value)), formatNumber(reading.Value))
		}
		// If the target has no gauge for a pool, the pool counts as empty.
		add(len(found) == 0, "0")
	case trace.PluginGauge:
		for plugin := range trace.FakePlugins.All() {
			add(plugin.String() == claim.Name, formatNumber(seen.Rejected[plugin]))
		}
	case trace.NominatedPods:
		for _, n := range seen.Nominees {
			add(n.Node == claim.Name, n.Pod)
		}
	case trace.PublishedPods:
		for _, n := range seen.Published {
			add(n.Node == claim.Name, n.Pod)
		}
	case trace.AssumedPods, trace.BoundPods:
		place := map[trace.Subject]trace.Place{trace.AssumedPods: trace.Assumed, trace.BoundPods: trace.Bound}[claim.Subject]
		for _, member := range seen.Listing {
			add(member.Place == place && member.Node == claim.Name, member.Name)
		}
	}
	slices.Sort(found)
	return strings.Join(found, ",")
}
