package run

import (
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/contract"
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

// usualFacts is the initial capacity of the list of facts. It is enough for most generated traces.
const usualFacts = 64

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
	earlier := make([][]fact, 0, final)
	var finalFacts []fact
	var watch lagWatcher
	for i := range t.Steps {
		switch facts, idle := factsOfStep(i); {
		case i >= final:
			finalFacts = append(append(finalFacts, facts...), watch.see(t.Steps[i])...)
		case !idle:
			earlier = append(earlier, append(slices.Clip(facts), watch.see(t.Steps[i])...))
		}
	}
	if len(pods) == 0 {
		pods = finalPods(t.Steps[final:], finalFacts)
	}
	words := append(make([]string, 0, usualFacts), factsOfTrace(t)...)
	add := func(facts []fact, prefix string) {
		for _, f := range facts {
			if f.Pod != "" && len(pods) > 0 && !slices.Contains(pods, f.Pod) {
				continue
			}
			// Most facts repeat, and it is quicker to find a word among the few so far than to sort them all.
			if word := prefix + f.Word; !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	for _, facts := range earlier {
		add(facts, "")
	}
	add(finalFacts, "")
	add(finalFacts, check.LastStep)
	return check.NewFacts(words)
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
	var moves []move
	after := placesIn(m, step)
	for pod, from := range before {
		moves = append(moves, move{pod, from, after[pod]})
	}
	facts := factsOfMoves(step, moves)
	if outsider {
		facts = append(facts, fact{Word: outsiderFails})
	}
	return facts
}

// move gives a pod's place before and after a step. The two may be the same.
type move struct {
	pod      string
	from, to trace.Place
}

// factsOfMoves returns the facts of a step, given a move for each pod.
func factsOfMoves(step trace.Step, moves []move) (facts []fact) {
	op := step.Op
	if op == trace.Update && !slices.ContainsFunc(moves, func(m move) bool { return m.pod == step.Pod && m.from != trace.Gone }) {
		op = trace.Add // An update of an unknown pod adds the pod.
	}
	facts = factsOfLine(step, op)
	for _, m := range moves {
		if !aboutOnePod(step) || m.pod == step.Pod || slices.Contains(step.Others, m.pod) {
			facts = append(facts, fact{placeWords.stepAt[op][m.from], m.pod})
		}
		if m.to != m.from {
			facts = append(facts, fact{placeWords.moved[m.from][m.to], m.pod}, fact{placeWords.cameTo[m.to], m.pod})
		}
	}
	return facts
}

// placeWords holds the facts about places. A release with a frequent bug needs facts for nearly every trace, so they are built once.
var placeWords = func() (words struct {
	stepAt [][contract.NumPlaces]string
	moved  [contract.NumPlaces][contract.NumPlaces]string
	cameTo [contract.NumPlaces]string
}) {
	words.stepAt = make([][contract.NumPlaces]string, len(trace.Ops()))
	for place := range contract.NumPlaces {
		words.cameTo[place] = "@" + place.String()
		for _, op := range trace.Ops() {
			words.stepAt[op][place] = op.String() + words.cameTo[place]
		}
		for from := range contract.NumPlaces {
			words.moved[from][place] = from.String() + ">" + place.String()
		}
	}
	return words
}()

// factsOfLine returns the facts that follow from the text of a step alone: its type and its options.
func factsOfLine(step trace.Step, op trace.Op) []fact {
	facts := append(make([]fact, 0, 4), fact{Word: op.String()})
	if step.Concurrent {
		facts = append(facts, fact{Word: "and"})
	}
	for _, option := range step.Options() {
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
