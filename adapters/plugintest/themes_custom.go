package plugintest

import (
	"slices"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// customFields holds what a suite has declared for its plugins.
type customFields struct {
	// metadata holds the labels and annotations of pods.
	metadata, requests   []objects.Field[*v1.Pod]
	nodeLabels, capacity []objects.Field[*v1.Node]
	resources            []objects.Kind[apiserver.Object]
}

// podWords returns the given words, followed by a word for each declared field of a pod.
func (f customFields) podWords(words ...objects.Word[*v1.Pod]) []objects.Word[*v1.Pod] {
	for _, field := range f.metadata {
		// A plugin counts pods that share a value, so the first value comes most often.
		words = append(words, field.Is(field.Values[0], field.Values[0]).Or(field))
	}
	if len(f.requests) == 0 {
		words = append(words, podCPU.Maybe())
	}
	return append(words, wordsOf(f.requests)...)
}

// theme returns the steps for the user's plugins. It has no name, so every trace uses it.
func (f customFields) theme() objects.Theme {
	newPod := pods.Anew(f.podWords()...)
	classes := []string{bindingWrite, bindingWrite, bindingWrite, statusWrite, pods.Step, otherWrite}
	theme := objects.Theme{Steps: forms{
		newPod, newPod, newPod, pods.Write(f.podWords()...), pods.Write(f.podWords(podOn)...),
		pods.Anew(f.podWords(podVeto.Is("reserve", "permit", "wait"))...), pods.Anew(f.podWords(podNamespace.Maybe(), podPriority)...),
		pods.Write(podCPU), pods.Delete(), finishPod, objects.Lag(lagPlugins), objects.CatchUp,
	}}
	for _, field := range slices.Concat(f.metadata, f.requests) {
		theme.Steps = append(theme.Steps, pods.Write(field))
	}
	for _, field := range slices.Concat(f.nodeLabels, f.capacity) {
		theme.Steps = append(theme.Steps, someNode.Write(field))
	}
	for _, kind := range f.resources {
		for _, name := range kind.Names {
			theme.Opening = append(theme.Opening, kind.Named(name).Write(wordsOf(kind.Fields)...))
		}
		classes = append(classes, kind.Step)
		theme.Steps = append(theme.Steps, kind.Write(), kind.Delete(), objects.Sequence(objects.Lag(lagPlugins), kind.Delete(), objects.Relist))
		for _, field := range kind.Fields {
			theme.Steps = append(theme.Steps, kind.Write(field), kind.Write(field), objects.Sequence(objects.Lag(lagPlugins), kind.Write(field), objects.CatchUp))
		}
	}
	theme.Steps = slices.Concat(theme.Steps, disruptions(newPod, classes, []string{pods.Step}), missedDeletion(pods.Write(f.podWords()...)))
	theme.Opening = append(theme.Opening, nodes.Named("n1").Write(nodeCPU.Is("4")),
		pods.Named("c").Write(f.podWords()...), pods.Named("d").Write(f.podWords()...))
	return theme
}

func wordsOf[T apiserver.Object](fields []objects.Field[T]) (words []objects.Word[T]) {
	for _, field := range fields {
		words = append(words, field)
	}
	return words
}
