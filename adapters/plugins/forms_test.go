package conformance

import (
	"cmp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/target"
)

// The words of steps that are no attributes.
const (
	deleted, terminating   = "deleted", "terminating"
	lag, catchUp           = "lag", "catch-up"
	lagAttempt, lagPlugins = "attempt", "plugins"
)

// mostlyFirstNode keeps a cluster small, since a new node has room for most pods.
const mostlyFirstNode = "n1|n1|n1|n1|n1|n2|n2|n3"

// stepsOf spells out the steps of some themes. Before them come forms that allow every
// step of every kind, so that a trace can be written by hand, and a shrinker can drop any word.
func stepsOf(kinds []*kind, themes []theme) (steps []target.Step) {
	const anything, weight = "anything", 20
	laggards := []string{lagAttempt, lagPlugins}
	for _, k := range kinds {
		laggards = append(laggards, k.step)
		steps = append(steps,
			target.Step{Form: k.widest(), Theme: anything, Weight: len(k.attributes) * len(k.attributes) / 4},
			target.Step{Form: k.form([]string{"*", deleted}), Theme: anything})
	}
	steps = append(steps, target.Step{Form: pods.form([]string{"*", terminating}), Theme: anything})
	spell := func(short string) string {
		words := strings.Fields(short)
		if words[0] == nodes.step && words[1] == "*" {
			words[1] = mostlyFirstNode
		}
		if k := kindOf(kinds, words[0]); k != nil {
			return k.form(words[1:])
		}
		return strings.Replace(short, "*", strings.Join(laggards, "|"), 1)
	}
	for _, t := range themes {
		for _, short := range t.opens {
			steps = append(steps, target.Step{Form: spell(short), Theme: t.name, Opens: true})
		}
		for _, short := range t.steps {
			steps = append(steps, target.Step{Form: spell(short), Theme: t.name, Weight: cmp.Or(t.weight, weight)})
		}
	}
	return steps
}

// kindOf returns the kind that a step is about, or nil.
func kindOf(kinds []*kind, step string) *kind {
	if i := slices.IndexFunc(kinds, func(k *kind) bool { return k.step == step }); i >= 0 {
		return kinds[i]
	}
	return nil
}

// form spells out the words of a theme's step.
func (k *kind) form(short []string) string {
	words := []string{k.step, strings.Replace(short[0], "*", k.names, 1)}
	for _, word := range short[1:] {
		key, optional := strings.CutSuffix(word, "?")
		if word != deleted && word != terminating && !strings.Contains(word, "=") {
			a, _ := k.attribute(key)
			word = a.choices()
			if optional {
				word = strings.Repeat("|", len(a.values)) + word
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// widest returns the form with every attribute. The more there are, the more often each is left out.
func (k *kind) widest() string {
	words := []string{k.step, k.names}
	for _, a := range k.attributes {
		words = append(words, strings.Repeat("|", len(a.values)*max(len(k.attributes)/3, 1))+a.choices())
	}
	return strings.Join(words, " ")
}

func (a attribute) choices() string { return a.key + "=" + strings.Join(a.values, "|"+a.key+"=") }
