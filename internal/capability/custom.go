package capability

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/usertext"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// CustomStep is a type of step that an adapter defines: a [target.Step] with its form parsed.
type CustomStep struct {
	Form    Form
	Weight  int
	Neutral bool
	Theme   string
	Opens   bool
	Then    []Form
	Feature trace.Feature
}

// Step returns a concrete step of this type. [Form.Choose] describes the choose function.
func (custom CustomStep) Step(choose func(n int) int) trace.Step {
	return trace.Step{Op: trace.Do, Words: custom.Form.Choose(choose)}
}

// CustomSteps holds the types of custom step that one target defines.
type CustomSteps []CustomStep

// StepsOf parses the custom steps of a target. It fails if a step could not be written in a trace.
func StepsOf(t target.Target) (steps CustomSteps, err error) {
	for _, step := range t.Steps {
		f := ParseForm(step.Form)
		if len(f) == 0 || len(f[0]) > 1 || step.Weight < 0 {
			return nil, fmt.Errorf("the custom step %q must start with a single name, and its Weight must not be negative", step.Form)
		}
		words := strings.Fields(strings.Join(slices.Concat(f...), " "))
		read, err := trace.Parse("step", []byte("do "+strings.Join(words, " ")))
		if err != nil || len(read.Steps) > 1 || !slices.Equal(read.Steps[0].Words, words) {
			return nil, fmt.Errorf("the words of the custom step %q may contain only lower-case letters, digits and any of .,:-_/=", step.Form)
		}
		custom := CustomStep{Form: f, Weight: cmp.Or(step.Weight, 2), Neutral: step.Neutral, Theme: step.Theme, Opens: step.Opens, Feature: step.Feature}
		for _, text := range step.Then {
			custom.Then = append(custom.Then, ParseForm(text))
		}
		steps = append(steps, custom)
	}
	for _, custom := range steps {
		for _, next := range custom.Then {
			first, last := next.Choose(func(int) int { return 0 }), next.Choose(func(n int) int { return n - 1 })
			if steps.Find(first) < 0 || steps.Find(last) < 0 {
				return nil, fmt.Errorf("%q is in the Then of the custom step %q, but matches the Form of no step", next, custom.Form)
			}
		}
	}
	return steps, nil
}

// Find returns the index of the first custom step whose form matches the words, or -1.
func (steps CustomSteps) Find(words []string) int {
	return slices.IndexFunc(steps, func(custom CustomStep) bool {
		if len(words) == 0 || custom.Form.Name() != words[0] {
			return false
		}
		_, ok := custom.Form.Match(words)
		return ok
	})
}

// Fill returns the words of a step in the order of its form, with "" for each word that is left out.
func (steps CustomSteps) Fill(words []string) []string {
	filled, _ := steps[steps.Find(words)].Form.Match(words)
	return filled
}

// Simpler returns the simpler versions of a custom step's words. See [Form.Simpler].
func (steps CustomSteps) Simpler(words []string) [][]string {
	if i := steps.Find(words); i >= 0 {
		return steps[i].Form.Simpler(words)
	}
	return nil
}

// Rank returns a number that is lower for simpler versions of a custom step. It returns 0 if the words match no form.
func (steps CustomSteps) Rank(words []string) int {
	if i := steps.Find(words); i >= 0 {
		return steps[i].Form.Number(words)
	}
	return 0
}

// Lacks returns the error message for a custom step whose words match none of the target's forms.
func (steps CustomSteps) Lacks(words []string) string {
	line := strings.Join(words, " ")
	var forms, choices []string
	for _, custom := range steps {
		if len(words) > 0 && custom.Form.Name() == words[0] {
			forms, choices = append(forms, custom.Form.String()), append(choices, slices.Concat(custom.Form...)...)
		}
	}
	if len(forms) == 0 {
		name, _, _ := strings.Cut(line, " ")
		return usertext.Unknown("custom step", name, steps.names()).Error()
	}
	const mostShown = 3
	if len(forms) > mostShown {
		if i := slices.IndexFunc(words, func(word string) bool { return !slices.Contains(choices, word) }); i >= 0 {
			return usertext.Unknown("word of the custom step "+words[0], words[i], slices.Compact(slices.Sorted(slices.Values(choices)))).Error()
		}
		return fmt.Sprintf("the target knows each word of %q, but has no custom step that combines them", usertext.Clip(line))
	}
	return fmt.Sprintf("the target accepts %s, not %q", strings.Join(forms, " or "), usertext.Clip(line))
}

// Weight returns the total weight of the custom steps.
func (steps CustomSteps) Weight() (sum int) {
	for _, custom := range steps {
		sum += custom.Weight
	}
	return sum
}

// Themes returns the distinct themes of the custom steps.
func (steps CustomSteps) Themes() (themes []string) {
	for _, custom := range steps {
		if custom.Theme != "" && !slices.Contains(themes, custom.Theme) {
			themes = append(themes, custom.Theme)
		}
	}
	return themes
}

// needs reports whether some custom step does nothing without a feature gate.
func (steps CustomSteps) needs(feature trace.Feature) bool {
	return slices.ContainsFunc(steps, func(custom CustomStep) bool { return custom.Feature == feature })
}

// anyNonNeutral reports whether a trace has a custom step that may move pods.
func (steps CustomSteps) anyNonNeutral(t trace.Trace) bool {
	for i := range t.Steps {
		if step := &t.Steps[i]; step.Op == trace.Do && !steps[steps.Find(step.Words)].Neutral {
			return true
		}
	}
	return false
}

func (steps CustomSteps) names() (names []string) {
	for _, custom := range steps {
		names = append(names, custom.Form.Name())
	}
	return names
}
