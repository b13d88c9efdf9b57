package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/observation"
)

// System tallies the results of a whole system's rules, after a step or at the end of a trace, and returns the first violation.
func (c *Checker) System(outcome observation.SystemOutcome) []Violation {
	c.places = nil
	for _, name := range slices.Sorted(maps.Keys(outcome.Places)) {
		c.places = append(c.places, Value{Name: name, Model: outcome.Places[name], Real: outcome.Places[name]})
	}
	if outcome.Reply != nil {
		c.tally.Steps++
		if violations := c.checkReplies([]observation.Reply{*outcome.Reply}); len(violations) > 0 {
			return c.diverge(violations)
		}
	}
	for _, result := range outcome.Results {
		c.tally.addChecks(result.Rule, result.Checks)
		for _, note := range result.Notes {
			c.tally.addNote(result.Rule+": "+note, 1)
		}
		if result.Inconclusive != "" {
			c.NoteUnchecked(result.Inconclusive)
		}
		if result.Violation != nil {
			return c.diverge([]Violation{c.violationOf(result)})
		}
	}
	return nil
}

var unfitForID = regexp.MustCompile(`[^\w-]+`)

func (c *Checker) violationOf(result observation.RuleResult) Violation {
	found := result.Violation
	var words []string
	for _, word := range found.Symptom {
		words = append(words, unfitForID.ReplaceAllString(word, "-"))
	}
	v := Violation{
		ID:     result.Rule + ":" + strings.TrimRight(strings.Join(words, "."), "."),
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
