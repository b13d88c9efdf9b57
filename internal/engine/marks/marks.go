// Package marks says what a failing trace is made of, so that two faults with one id can be told apart.
//
// A mark is a word:
//
//	fail                  a kind of step was taken
//	fail:error            with this option
//	delete@gated          while the pod was in this place
//	active>in-flight      the pod made this move
//	@gated                the pod came to this place
//	last:delete@gated     the same, of the step that broke the rule
//	GenericWorkload=true  a feature gate had this value
//
// The pod is the one that the violation is about. What a fault needs is the
// marks that all its sightings share. Users store those, so the words must stay.
package marks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// last starts the marks of the step that broke the rule.
const last = "last:"

// Mark is a word, and the pod that it is about, if it is about one.
type Mark struct{ Word, Pod string }

// Of returns the marks of a trace that ends in a violation. Message is its text, in which pods may be named.
func Of(t trace.Trace, traits model.Traits, message string) Set {
	m := reference.New(t, traits)
	return gather(t, message, func(i int) (marks []Mark, idle bool) {
		idle = !m.Applies(t.Steps[i])
		return Play(m, t.Steps[i]), idle
	})
}

// gather asks for the marks of each step in turn. A trace far longer than any
// that is generated has none, which spares it a second run of the model.
func gather(t trace.Trace, message string, ofStep func(i int) (marks []Mark, idle bool)) Set {
	const longest = 2000
	if len(t.Steps) > longest {
		return nil
	}
	final := max(len(t.Steps)-1, 0)
	for final > 0 && t.Steps[final].Concurrent {
		final--
	}
	seen := map[Mark]bool{}
	var closing []Mark
	for i := range t.Steps {
		marks, idle := ofStep(i)
		if i < final && idle {
			continue
		}
		for _, mark := range marks {
			seen[mark] = true
			if i >= final {
				closing = append(closing, mark)
				seen[Mark{last + mark.Word, mark.Pod}] = true
			}
		}
	}
	var words []string
	pods := subjects(t, t.Steps[final:], message, closing)
	for mark := range seen {
		if mark.Pod == "" || len(pods) == 0 || slices.Contains(pods, mark.Pod) {
			words = append(words, mark.Word)
		}
	}
	return NewSet(append(words, ofHeader(t)...))
}

// ofHeader returns the marks of a trace's feature gates, settings and names.
func ofHeader(t trace.Trace) (words []string) {
	for feature, on := range t.Features {
		words = append(words, fmt.Sprintf("%s=%t", feature, on))
	}
	if hasNamesakes(t) {
		words = append(words, "group-name=shared")
	}
	if t.Settings.MaxBackoff == 0 {
		words = append(words, "max-backoff=0")
	}
	return words
}

// hasNamesakes reports whether a composite group has the name of one that holds pods.
func hasNamesakes(t trace.Trace) bool {
	return slices.ContainsFunc(t.Steps, func(composite trace.Step) bool {
		return composite.Op == trace.AddComposite &&
			slices.ContainsFunc(t.Steps, func(s trace.Step) bool { return s.Op == trace.AddGroup && s.Group == composite.Group })
	})
}

// subjects returns the pods that the message names, or else the final steps, or else those that then moved.
func subjects(t trace.Trace, final []trace.Step, message string, closing []Mark) []string {
	var named, stepped, moved []string
	// Only a name that stands as one counts: the a of "want a pod" is none.
	words := strings.Fields(strings.NewReplacer("a pod", "", ",", " ").Replace(message))
	for i := range t.Steps {
		if pod := t.Steps[i].Pod; slices.Contains(words, pod) && !slices.Contains(named, pod) {
			named = append(named, pod)
		}
	}
	for _, step := range final {
		if step.Pod != "" {
			stepped = append(stepped, step.Pod)
		}
	}
	for _, mark := range closing {
		if strings.Contains(mark.Word, ">") {
			moved = append(moved, mark.Pod)
		}
	}
	switch {
	case len(named) > 0:
		return named
	case len(stepped) > 0:
		return stepped
	default:
		return moved
	}
}

// Play takes a step on a model, and returns its marks.
func Play(m reference.Model, step trace.Step) []Mark {
	before := placesIn(m, step)
	m.Play(step)
	return between(before, step, placesIn(m, step))
}

// between returns the marks of a step, given where the pods were before and after it.
func between(before map[string]trace.Place, step trace.Step, after map[string]trace.Place) (marks []Mark) {
	if step.Concurrent {
		marks = append(marks, Mark{Word: "and"})
	}
	kind := step.Op.String()
	if step.Op == trace.Update && before[step.Pod] == trace.Gone {
		kind = trace.Add.String() // That is what it does.
	}
	marks = append(marks, Mark{Word: kind})
	for _, option := range optionsOf(step) {
		marks = append(marks, Mark{Word: kind + ":" + option})
	}
	for pod, from := range before {
		if !aboutOnePod(step) || pod == step.Pod {
			marks = append(marks, Mark{kind + "@" + from.String(), pod})
		}
		if to := after[pod]; to != from {
			marks = append(marks, Mark{from.String() + ">" + to.String(), pod}, Mark{"@" + to.String(), pod})
		}
	}
	return marks
}

func aboutOnePod(step trace.Step) bool { return step.Pod != "" && step.Op != trace.Event }

// placesIn returns the place of the step's pod, and of the others unless they are too many to follow at every step.
func placesIn(m reference.Model, step trace.Step) map[string]trace.Place {
	const most = 16
	places := map[string]trace.Place{}
	if pods := m.Pods(nil); len(pods) <= most {
		for _, pod := range pods {
			places[pod.Name] = pod.Place
		}
	}
	if aboutOnePod(step) {
		places[step.Pod] = m.Pod(step.Pod).Place
	}
	return places
}

// optionsOf returns the words of a step, without its names and numbers.
func optionsOf(step trace.Step) (options []string) {
	switch step.Op {
	case trace.Advance, trace.Expect:
		return nil
	case trace.Do:
		return step.Words[:min(len(step.Words), 1)]
	}
	const nameless = "?"
	for _, name := range []*string{&step.Pod, &step.Group, &step.Node} {
		if *name != "" {
			*name = nameless
		}
	}
	step.Concurrent, step.Others = false, slices.Repeat([]string{nameless}, len(step.Others))
	for _, word := range strings.Fields(step.String())[1:] {
		if word != nameless {
			option, _, _ := strings.Cut(word, "=")
			options = append(options, option)
		}
	}
	return options
}
