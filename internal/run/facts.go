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

// This file computes the facts of a failing trace: words that tell apart two bugs with the same id.
//
//	fail                  the trace has a step of this type
//	fail:error            ... with this option
//	do:pod:repels         the trace has the custom step "pod", with the option "repels"
//	do:pod:repels=x       ... and the option has this value
//	delete@gated          a step of this type ran while the pod was in this place
//	active>in-flight      the pod moved from the first place to the second
//	@gated                the pod moved to this place
//	last:delete@gated     the fact after "last:" is true of the step that broke the rule
//	GenericWorkload=true  a feature gate had this value
//
// "The pod" is the pod that the violation is about. The catalogue uses facts to recognise upstream bugs.

// wrongReading is the fact that only a metric or a record is wrong. Such a violation does not end its trace.
const wrongReading = "wrong=reading"

// maxStepsForFacts is the length of the longest trace whose steps get facts. Generated traces are far shorter.
const maxStepsForFacts = 2000

// fact is a fact together with the pod that it describes. Pod is empty for a fact about the whole trace.
type fact struct{ Word, Pod string }

// factsFromModel returns the facts of a failing trace, and replays the trace on the model to learn the pods' places. pods are the
// pods that the violation is about. If it names none, as for a gauge, [finalPods] chooses them.
func factsFromModel(t trace.Trace, traits model.Traits, pods []string) check.Facts {
	m := capability.ContractModel(t, traits)
	return gatherFacts(t, pods, func(i int) (facts []fact, idle bool) {
		idle = !m.Applies(t.Steps[i])
		return playForFacts(m, t.Steps[i]), idle
	})
}

// factsFromSteps returns the facts of a failing trace for a whole system. A system has no model, so no fact names a place.
func factsFromSteps(t trace.Trace, idle []int) check.Facts {
	return gatherFacts(t, nil, func(i int) ([]fact, bool) { return factsOfLine(t.Steps[i], t.Steps[i].Op), slices.Contains(idle, i) })
}

// gatherFacts calls factsOfStep for each step in order, and keeps the facts that concern pods or the whole trace. An idle step
// counts only in the final batch. A very long trace gets only the fact "steps=N", to save replaying it on the model.
func gatherFacts(t trace.Trace, pods []string, factsOfStep func(i int) (facts []fact, idle bool)) check.Facts {
	if len(t.Steps) > maxStepsForFacts {
		return check.Facts{fmt.Sprint("steps=", len(t.Steps))}
	}
	final := max(len(t.Steps)-1, 0)
	for final > 0 && t.Steps[final].Concurrent {
		final--
	}
	seen := map[fact]bool{}
	var finalFacts []fact
	var watch lagWatcher
	for i := range t.Steps {
		facts, idle := factsOfStep(i)
		if i < final && idle {
			continue
		}
		for _, f := range append(facts, watch.see(t.Steps[i])...) {
			seen[f] = true
			if i >= final {
				finalFacts = append(finalFacts, f)
				seen[fact{check.LastStep + f.Word, f.Pod}] = true
			}
		}
	}
	if len(pods) == 0 {
		pods = finalPods(t.Steps[final:], finalFacts)
	}
	var words []string
	for f := range seen {
		if f.Pod == "" || len(pods) == 0 || slices.Contains(pods, f.Pod) {
			words = append(words, f.Word)
		}
	}
	return check.NewFacts(append(words, factsOfTrace(t)...))
}

// factsOfTrace returns the facts that belong to no single step: feature gates, settings, group names and priorities.
func factsOfTrace(t trace.Trace) (words []string) {
	for feature, on := range t.Features {
		words = append(words, check.FeatureFact(feature, on))
	}
	if sharesGroupName(t) {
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

// hasManyPriorities reports whether a trace uses over twenty priorities, which happens only if it keeps raising a pod's priority.
func hasManyPriorities(t trace.Trace) bool {
	const many = 20
	priorities := map[int32]bool{}
	for i := range t.Steps {
		priorities[t.Steps[i].Priority] = true
	}
	return len(priorities) > many
}

// sharesGroupName reports whether a CompositePodGroup and a PodGroup in the trace have the same name.
func sharesGroupName(t trace.Trace) bool {
	return slices.ContainsFunc(t.Steps, func(composite trace.Step) bool {
		return composite.Op == trace.AddComposite &&
			slices.ContainsFunc(t.Steps, func(s trace.Step) bool { return s.Op == trace.AddGroup && s.Group == composite.Group })
	})
}

// finalPods returns the pods that the final steps name or, failing that, the pods that a final pop returned. Nil means all pods.
func finalPods(final []trace.Step, finalFacts []fact) (pods []string) {
	for _, step := range final {
		if aboutOnePod(step) {
			pods = append(append(pods, step.Pod), step.Others...)
		}
	}
	if len(pods) > 0 {
		return pods
	}
	for _, f := range finalFacts {
		if strings.HasSuffix(f.Word, ">"+trace.InFlight.String()) && final[0].Op == trace.Pop {
			pods = append(pods, f.Pod)
		}
	}
	return pods
}

// playForFacts applies a step to the model, and returns the step's facts.
func playForFacts(m model.Reference, step trace.Step) []fact {
	before, outsider := placesIn(m, step), failsBesideGroup(m, step)
	m.Play(step)
	facts := factsOfMoves(before, step, placesIn(m, step))
	if outsider {
		facts = append(facts, fact{Word: outsiderFails})
	}
	return facts
}

// factsOfMoves returns the facts of a step, given each pod's place before and after the step.
func factsOfMoves(before map[string]trace.Place, step trace.Step, after map[string]trace.Place) (facts []fact) {
	op := step.Op
	if step.Op == trace.Update && before[step.Pod] == trace.Gone {
		op = trace.Add // An update of an unknown pod adds the pod.
	}
	facts = factsOfLine(step, op)
	for pod, from := range before {
		if !aboutOnePod(step) || pod == step.Pod || slices.Contains(step.Others, pod) {
			facts = append(facts, fact{op.String() + "@" + from.String(), pod})
		}
		if to := after[pod]; to != from {
			facts = append(facts, fact{from.String() + ">" + to.String(), pod}, fact{"@" + to.String(), pod})
		}
	}
	return facts
}

// factsOfLine returns the facts that follow from the text of a step alone: its type and its options.
func factsOfLine(step trace.Step, op trace.Op) []fact {
	facts := []fact{{Word: op.String()}}
	if step.Concurrent {
		facts = append(facts, fact{Word: "and"})
	}
	for _, option := range optionsOf(step) {
		facts = append(facts, fact{Word: op.String() + ":" + option})
	}
	return facts
}

func aboutOnePod(step trace.Step) bool { return step.Pod != "" && step.Op != trace.Event }

// placesIn returns the place of each pod in the model. With over 16 pods that is too slow, so it returns only the step's pod.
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

// optionsOf returns the option words of a step, such as "error" or "priority", without names and values.
func optionsOf(step trace.Step) (options []string) {
	switch step.Op {
	case trace.Advance, trace.Expect:
		return nil
	case trace.Do:
		return customOptions(step.Words)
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

// customOption matches an option of a custom step: "late", or the key of "cpu=2". It does not match a name such as "a" or "n1".
var customOption = regexp.MustCompile(`^([^=]+)=|^([a-z-]{2,})$`)

// customOptions is optionsOf for a custom step. For "do pod a repels=x" it returns "pod", "pod:repels" and "pod:repels=x".
func customOptions(words []string) (options []string) {
	for i, word := range words {
		if i == 0 {
			options = append(options, word)
		} else if match := customOption.FindStringSubmatch(word); match != nil {
			options = append(options, words[0]+":"+match[1]+match[2], words[0]+":"+word)
		}
	}
	return options
}
