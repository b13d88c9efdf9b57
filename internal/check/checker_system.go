package check

import (
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// System tallies the results of a whole system's rules, after a step or at the end of a trace, and returns the violations.
func (c *Checker) System(outcome observation.SystemOutcome) (readings []Violation) {
	c.places = nil
	for _, pod := range outcome.Pods {
		text := describePod(pod)
		c.places = append(c.places, Value{Name: pod.Name, Model: text, Real: text})
	}
	slices.SortFunc(c.places, func(a, b Value) int { return strings.Compare(a.Name, b.Name) })
	if outcome.Reply != nil {
		c.tally.Steps++
		if violations := c.checkReplies([]observation.Reply{*outcome.Reply}); len(violations) > 0 {
			return c.diverge(violations)
		}
	}
	for _, result := range outcome.Results {
		c.tally.addChecks(result.Rule, result.Checks)
		for _, note := range result.Notes {
			c.tally.addNote(note, 1)
		}
		if result.Inconclusive != "" {
			c.NoteUnchecked(result.Inconclusive)
		}
		for _, reading := range result.Readings {
			v := c.violationOf(result.Rule, &reading)
			v.OnlyReading, v.AtEnd = true, outcome.Reply == nil
			readings = append(readings, v)
		}
		if result.Violation != nil {
			v := c.violationOf(result.Rule, result.Violation)
			v.AtEnd = outcome.Reply == nil
			return c.diverge(append(readings, v))
		}
	}
	return readings
}

func describePod(pod target.PodState) string {
	text := pod.Place.String()
	switch {
	case pod.Place == trace.Bound:
		text = "on " + pod.Node
	case pod.Place == trace.Assumed:
		text += " on " + pod.Node
	case pod.Node != "":
		text += ", nominated to " + pod.Node
	}
	if pod.Remark != "" {
		text += ", " + pod.Remark
	}
	return text
}

var unfitForID = regexp.MustCompile(`[^\w-]+`)

func (c *Checker) violationOf(rule string, found *target.Violation) Violation {
	var words []string
	for _, word := range found.Symptom {
		words = append(words, unfitForID.ReplaceAllString(word, "-"))
	}
	v := Violation{
		ID:     rule + ":" + strings.TrimRight(strings.Join(words, "."), "."),
		Plugin: found.Plugin, About: found.About, Want: found.Want, Got: found.Got, Details: found.Details,
	}
	if c.pass.detail && found.Evidence != nil {
		v.Evidence = found.Evidence()
	}
	if i := slices.IndexFunc(c.places, func(place Value) bool { return place.Name == v.About }); i >= 0 {
		c.places[i].Model, c.places[i].Wrong = v.Want, true
	}
	return v
}
