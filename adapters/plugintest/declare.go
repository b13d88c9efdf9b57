package plugintest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// declarations holds the kinds that a suite's traces can write and, if the suite has Plugins, the theme of steps for those plugins.
type declarations struct {
	kinds  []objects.AnyKind
	themes []objects.Theme
}

// declare returns the built-in kinds, extended with the suite's labels and annotations, followed by the suite's Resources.
func (s Suite) declare() (d declarations, err error) {
	customNodes, customPods := nodes, pods
	if err := errors.Join(
		addFields(&customNodes, s.NodeLabels, objects.SetLabel),
		addFields(&customPods, s.PodLabels, objects.SetLabel),
		addFields(&customPods, s.PodAnnotations, objects.SetAnnotation),
	); err != nil {
		return d, err
	}
	d.kinds = slices.Concat([]objects.AnyKind{customNodes, namespaces, customPods}, storageKinds, deviceKinds)
	var resources []objects.Kind[apiserver.Object]
	for _, r := range s.Resources {
		kind, err := r.kind()
		if err != nil {
			return d, err
		}
		if slices.ContainsFunc(d.kinds, func(other objects.AnyKind) bool {
			return other.Describe().Step == kind.Step || other.Describe().Resource == kind.Resource
		}) {
			return d, fmt.Errorf("the suite already has steps for the kind %s; remove it from Suite.Resources", r.Kind)
		}
		d.kinds, resources = append(d.kinds, kind), append(resources, kind)
	}
	if len(s.Plugins) > 0 {
		d.themes = []objects.Theme{customTheme(customPods.Fields[len(pods.Fields):], customNodes.Fields[len(nodes.Fields):], resources)}
	}
	return d, nil
}

// addFields adds the user's labels or annotations to a kind as fields. Each field also gets the value none, which removes it.
func addFields[T apiserver.Object](kind *objects.Kind[T], specs []string, set func(o T, key, value string)) error {
	for _, spec := range specs {
		field, err := parseField(strings.TrimSuffix(spec, "|"+none)+"|"+none, set)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(kind.Fields, func(other objects.Field[T]) bool { return other.Key == field.Key }) {
			return fmt.Errorf("the %s step has a built-in field named %s, so %q cannot be declared; use another key", kind.Step, field.Key, spec)
		}
		kind.Fields = append(slices.Clip(kind.Fields), field)
	}
	return nil
}

var traceWord = regexp.MustCompile(`^[a-z0-9][a-z0-9._/-]*$`)

// parseField parses a user's "KEY=VALUE|VALUE". Traces are in lower case, so the field's key and values are too, but Set writes
// the original text. A value that cannot appear in a trace, such as one with quotes, is called choice-N there.
func parseField[T apiserver.Object](spec string, set func(o T, key, value string)) (objects.Field[T], error) {
	key, choices, _ := strings.Cut(spec, "=")
	key = strings.TrimSpace(key)
	field, values := objects.Field[T]{Key: strings.ToLower(key)}, map[string]string{}
	if !traceWord.MatchString(field.Key) || choices == "" {
		return field, fmt.Errorf("%q is not of the form KEY=VALUE|VALUE", spec)
	}
	for value := range strings.SplitSeq(choices, "|") {
		value = strings.TrimSpace(value)
		word := strings.ToLower(value)
		if !traceWord.MatchString(word) || slices.Contains(field.Values, word) {
			word = fmt.Sprint("choice-", len(field.Values)+1)
		}
		field.Values, values[word] = append(field.Values, word), value
	}
	field.Set = func(o T, word string) { set(o, key, values[word]) }
	return field, nil
}

// customTheme returns the steps that change the user's labels, annotations and resources. It has no name, so every trace uses it.
func customTheme(ofPods []objects.Field[*v1.Pod], ofNodes []objects.Field[*v1.Node], resources []objects.Kind[apiserver.Object]) objects.Theme {
	withCustom := func(words ...objects.Word[*v1.Pod]) []objects.Word[*v1.Pod] { return append(words, wordsOf(ofPods)...) }
	custom := objects.Theme{Steps: forms{
		pods.Write(withCustom(podCPU.Maybe())...), pods.Write(withCustom(podCPU.Maybe(), podOn)...),
		pods.Write(withCustom(podCPU, podNamespace.Maybe(), podPriority.Maybe())...), pods.Write(podCPU), pods.Delete(),
		lag + " " + lagPlugins, catchUp, catchUp,
	}}
	for _, field := range ofPods {
		custom.Steps = append(custom.Steps, pods.Write(field))
	}
	for _, field := range ofNodes {
		custom.Steps = append(custom.Steps, someNode.Write(field))
	}
	for _, kind := range resources {
		for _, name := range kind.Names {
			custom.Opening = append(custom.Opening, kind.Named(name).Write(wordsOf(kind.Fields)...))
		}
		custom.Steps = append(custom.Steps, kind.Write(), kind.Delete())
		for _, field := range kind.Fields {
			custom.Steps = append(custom.Steps, kind.Write(field), kind.Write(field))
		}
	}
	custom.Opening = append(custom.Opening, nodes.Named("n1").Write(nodeCPU.Is("4")),
		pods.Named("c").Write(withCustom(podCPU.Maybe())...), pods.Named("d").Write(withCustom(podCPU.Maybe())...))
	return custom
}

func wordsOf[T apiserver.Object](fields []objects.Field[T]) (words []objects.Word[T]) {
	for _, field := range fields {
		words = append(words, field)
	}
	return words
}
