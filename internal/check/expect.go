package check

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/trace"
)

// Expect is the rule of what people write into a trace.
var Expect = &Rule{
	Name:      "expect",
	Sentence:  "Every expect line of a trace holds.",
	Harmless:  true,
	Invariant: true,
	Symptoms:  []string{"unmet"},
	Expect: func(p *Pass, want trace.Expectation) {
		p.Checked(1)
		got := want
		got.Want = shown(p.After, want)
		if got != want {
			p.Report("unmet", "expect", want.String(), got.String())
		}
	},
}

// Expectations judges an expect line. The trace can go on after it.
func (c *Checker) Expectations(step trace.Step, outcome observation.Outcome) []Violation {
	if outcome.After == nil {
		return nil
	}
	c.pass.After = outcome.After
	for _, claim := range step.Expectations {
		for _, rule := range onExpect {
			rule.Expect(c.pass.asking(rule), claim)
		}
	}
	return c.pass.first()
}

// shown returns what the target shows for a claim's subject.
func shown(seen *observation.Observation, claim trace.Expectation) string {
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
		for _, reading := range seen.Totals() {
			add(reading.Pool.String() == claim.Name && !slices.Contains(found, number(reading.Value)), number(reading.Value))
		}
		// A pool that the target has no gauge for holds no pods.
		add(len(found) == 0, "0")
	case trace.PluginGauge:
		for plugin := range trace.FakePlugins.All() {
			add(plugin.String() == claim.Name, number(seen.Rejected[plugin]))
		}
	case trace.NominatedPods:
		for _, n := range seen.Nominees {
			add(n.Node == claim.Name, n.Pod)
		}
	case trace.PublishedPods:
		for _, n := range seen.Published {
			add(n.Node == claim.Name, n.Pod)
		}
	case trace.AssumedPods:
		for _, member := range seen.Listing {
			add(member.Place == trace.Assumed && member.Node == claim.Name, member.Name)
		}
	}
	slices.Sort(found)
	return strings.Join(found, ",")
}
