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

// CustomStep is a kind of step that an adapter defines.
type CustomStep struct {
	Form    Form
	Weight  int
	Neutral bool
	Theme   string
	Opens   bool
}

// Step returns a step of this kind. It asks for one of n choices for each word that has several.
func (own CustomStep) Step(choose func(n int) int) trace.Step {
	return trace.Step{Op: trace.Do, Words: own.Form.Choose(choose)}
}

// CustomSteps are those of one target.
type CustomSteps []CustomStep

// StepsOf reads the steps of a target. It fails on one that no trace could hold.
func StepsOf(t target.Target) (steps CustomSteps, err error) {
	for _, step := range t.Steps {
		f := ParseForm(step.Form)
		if len(f) == 0 || len(f[0]) > 1 || step.Weight < 0 {
			return nil, fmt.Errorf("the target's step %q needs one name, and no negative Weight", step.Form)
		}
		words := strings.Fields(strings.Join(slices.Concat(f...), " "))
		read, err := trace.Parse("step", []byte("do "+strings.Join(words, " ")))
		if err != nil || len(read.Steps) > 1 || !slices.Equal(read.Steps[0].Words, words) {
			return nil, fmt.Errorf("the target's step %q may hold only small letters, digits and - _ . / = , : in its words", step.Form)
		}
		steps = append(steps, CustomStep{Form: f, Weight: cmp.Or(step.Weight, 2), Neutral: step.Neutral, Theme: step.Theme, Opens: step.Opens})
	}
	return steps, nil
}

// Find returns the index of the first kind that a step's words match, or -1.
func (steps CustomSteps) Find(words []string) int {
	return slices.IndexFunc(steps, func(own CustomStep) bool {
		if len(words) == 0 || own.Form.Name() != words[0] {
			return false
		}
		_, ok := own.Form.Match(words)
		return ok
	})
}

// Fill returns the words of a step in the order of its form, with "" for each word that is left out.
func (steps CustomSteps) Fill(words []string) []string {
	filled, _ := steps[steps.Find(words)].Form.Match(words)
	return filled
}

// Simpler returns the steps that differ from one by an earlier choice for one word.
func (steps CustomSteps) Simpler(words []string) [][]string {
	if i := steps.Find(words); i >= 0 {
		return steps[i].Form.Simpler(words)
	}
	return nil
}

// Rank is lower for a step whose choices come earlier, and zero for one that is not among these.
func (steps CustomSteps) Rank(words []string) int {
	if i := steps.Find(words); i >= 0 {
		return steps[i].Form.Number(words)
	}
	return 0
}

// Lacks explains a step that is not among these.
func (steps CustomSteps) Lacks(words []string) string {
	line := strings.Join(words, " ")
	var forms, choices []string
	for _, own := range steps {
		if len(words) > 0 && own.Form.Name() == words[0] {
			forms, choices = append(forms, own.Form.String()), append(choices, slices.Concat(own.Form...)...)
		}
	}
	if len(forms) == 0 {
		name, _, _ := strings.Cut(line, " ")
		return usertext.Unknown("step of the target", name, steps.names()).Error()
	}
	const mostShown = 3
	if len(forms) > mostShown {
		if i := slices.IndexFunc(words, func(word string) bool { return !slices.Contains(choices, word) }); i >= 0 {
			return usertext.Unknown("word of the step "+words[0], words[i], slices.Compact(slices.Sorted(slices.Values(choices)))).Error()
		}
		return fmt.Sprintf("the target takes each word of %q, but not all of them in one step", usertext.Clip(line))
	}
	return fmt.Sprintf("the target takes %s, not %q", strings.Join(forms, " or "), usertext.Clip(line))
}

// Weight returns the sum of the weights.
func (steps CustomSteps) Weight() (sum int) {
	for _, own := range steps {
		sum += own.Weight
	}
	return sum
}

// Themes returns the themes, each once.
func (steps CustomSteps) Themes() (themes []string) {
	for _, own := range steps {
		if own.Theme != "" && !slices.Contains(themes, own.Theme) {
			themes = append(themes, own.Theme)
		}
	}
	return themes
}

func (steps CustomSteps) disturb(t trace.Trace) bool {
	for i := range t.Steps {
		if step := &t.Steps[i]; step.Op == trace.Do && !steps[steps.Find(step.Words)].Neutral {
			return true
		}
	}
	return false
}

func (steps CustomSteps) names() (names []string) {
	for _, own := range steps {
		names = append(names, own.Form.Name())
	}
	return names
}
