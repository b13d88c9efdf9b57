package run

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// This file describes a failing trace in words, so that two bugs with one id can be told apart.
//
//	fail                  a kind of step was taken
//	fail:error            with this option
//	do:pod:repels         one of the target's own steps was taken, with this option
//	do:pod:repels=x       and this value
//	delete@gated          a step was taken while the pod was in this place
//	active>in-flight      the pod made this move
//	@gated                the pod came to this place
//	last:delete@gated     the same, of the step that broke the rule
//	GenericWorkload=true  a feature gate had this value
//
// The pod is the one that the failure is about. The catalogue of upstream bugs is written in these words.

// WrongReading marks a failure in which only a metric or a record is wrong, and the trace goes on.
const WrongReading = "wrong=reading"

// longestForFacts is the length past which a trace is not described step by step.
const longestForFacts = 2000

// fact is a word, and the pod that it is about, if it is about one.
type fact struct{ Word, Pod string }

// factsFromModel returns the marks of a trace that ends in a failure about some pods. If the failure
// names no pod, as for a gauge, the pods are those that the last step names or pops, or else all.
func factsFromModel(t trace.Trace, traits model.Traits, pods []string) check.Facts {
	m := capability.ContractModel(t, traits)
	return gather(t, pods, func(i int) (marks []fact, idle bool) {
		idle = !m.Applies(t.Steps[i])
		return playForFacts(m, t.Steps[i]), idle
	})
}

// factsFromSteps is [Of] for a target that has no queue model, and so no places.
func factsFromSteps(t trace.Trace, idle []int) check.Facts {
	return gather(t, nil, func(i int) ([]fact, bool) { return ofStep(t.Steps[i], t.Steps[i].Op), slices.Contains(idle, i) })
}

// gather asks for the marks of each step in turn. A trace far longer than any that is
// generated is described by its length alone, which spares it a second run of the model.
func gather(t trace.Trace, pods []string, ofStep func(i int) (marks []fact, idle bool)) check.Facts {
	if len(t.Steps) > longestForFacts {
		return check.Facts{fmt.Sprint("steps=", len(t.Steps))}
	}
	final := max(len(t.Steps)-1, 0)
	for final > 0 && t.Steps[final].Concurrent {
		final--
	}
	seen := map[fact]bool{}
	var closing []fact
	var watch lagWatcher
	for i := range t.Steps {
		marks, idle := ofStep(i)
		if i < final && idle {
			continue
		}
		for _, mark := range append(marks, watch.see(t.Steps[i])...) {
			seen[mark] = true
			if i >= final {
				closing = append(closing, mark)
				seen[fact{check.LastStep + mark.Word, mark.Pod}] = true
			}
		}
	}
	if len(pods) == 0 {
		pods = subjects(t.Steps[final:], closing)
	}
	var words []string
	for mark := range seen {
		if mark.Pod == "" || len(pods) == 0 || slices.Contains(pods, mark.Pod) {
			words = append(words, mark.Word)
		}
	}
	return check.NewFacts(append(words, ofHeader(t)...))
}

// ofHeader returns the marks of a trace's feature gates, settings and names.
func ofHeader(t trace.Trace) (words []string) {
	for feature, on := range t.Features {
		words = append(words, check.FeatureFact(feature, on))
	}
	if hasNamesakes(t) {
		words = append(words, "group-name=shared")
	}
	if hasManyPriorities(t) {
		words = append(words, "priorities=many")
	}
	if t.Settings.MaxBackoff == 0 {
		words = append(words, "max-backoff=0")
	}
	return words
}

// hasManyPriorities reports whether a trace has over twenty, as only one that keeps raising a priority does.
func hasManyPriorities(t trace.Trace) bool {
	const many = 20
	priorities := map[int32]bool{}
	for i := range t.Steps {
		priorities[t.Steps[i].Priority] = true
	}
	return len(priorities) > many
}

// hasNamesakes reports whether a composite group has the name of one that holds pods.
func hasNamesakes(t trace.Trace) bool {
	return slices.ContainsFunc(t.Steps, func(composite trace.Step) bool {
		return composite.Op == trace.AddComposite &&
			slices.ContainsFunc(t.Steps, func(s trace.Step) bool { return s.Op == trace.AddGroup && s.Group == composite.Group })
	})
}

// subjects returns the pods that the final steps name, or else the pod that a pop took. With none, every pod counts.
func subjects(final []trace.Step, closing []fact) (pods []string) {
	for _, step := range final {
		if aboutOnePod(step) {
			pods = append(append(pods, step.Pod), step.Others...)
		}
	}
	if len(pods) > 0 {
		return pods
	}
	for _, mark := range closing {
		if strings.HasSuffix(mark.Word, ">"+trace.InFlight.String()) && final[0].Op == trace.Pop {
			pods = append(pods, mark.Pod)
		}
	}
	return pods
}

// playForFacts takes a step on a model, and returns its marks.
func playForFacts(m model.Reference, step trace.Step) []fact {
	before, outsider := placesIn(m, step), failsBesideGroup(m, step)
	m.Play(step)
	marks := between(before, step, placesIn(m, step))
	if outsider {
		marks = append(marks, fact{Word: outsiderFails})
	}
	return marks
}

// between returns the marks of a step, given where the pods were before and after it.
func between(before map[string]trace.Place, step trace.Step, after map[string]trace.Place) (marks []fact) {
	kind := step.Op
	if step.Op == trace.Update && before[step.Pod] == trace.Gone {
		kind = trace.Add // That is what it does.
	}
	marks = ofStep(step, kind)
	for pod, from := range before {
		if !aboutOnePod(step) || pod == step.Pod || slices.Contains(step.Others, pod) {
			marks = append(marks, fact{kind.String() + "@" + from.String(), pod})
		}
		if to := after[pod]; to != from {
			marks = append(marks, fact{from.String() + ">" + to.String(), pod}, fact{"@" + to.String(), pod})
		}
	}
	return marks
}

// ofStep returns the marks that can be read from the step's line.
func ofStep(step trace.Step, kind trace.Op) []fact {
	marks := []fact{{Word: kind.String()}}
	if step.Concurrent {
		marks = append(marks, fact{Word: "and"})
	}
	for _, option := range optionsOf(step) {
		marks = append(marks, fact{Word: kind.String() + ":" + option})
	}
	return marks
}

func aboutOnePod(step trace.Step) bool { return step.Pod != "" && step.Op != trace.Event }

// placesIn returns the place of the step's pod, and of the others unless they are too many to follow at every step.
func placesIn(m model.Reference, step trace.Step) map[string]trace.Place {
	const most = 16
	places := map[string]trace.Place{}
	if pods := m.AppendPods(nil); len(pods) <= most {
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
		return ownOptions(step.Words)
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

// ownOption matches "late" and the key of "cpu=2", but no name such as "a" or "n1".
var ownOption = regexp.MustCompile(`^([^=]+)=|^([a-z-]{2,})$`)

// ownOptions returns the name of one of the target's own steps, alone, with each option, and with each option and its value.
func ownOptions(words []string) (options []string) {
	for i, word := range words {
		if i == 0 {
			options = append(options, word)
		} else if match := ownOption.FindStringSubmatch(word); match != nil {
			options = append(options, words[0]+":"+match[1]+match[2], words[0]+":"+word)
		}
	}
	return options
}
