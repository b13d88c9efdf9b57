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

// declarations are the kinds of object in a suite's traces, and the theme about what its own plugins read.
type declarations struct {
	kinds  []objects.AnyKind
	themes []objects.Theme
}

// declare returns Kubernetes' kinds, with the labels and annotations that the suite declares, and then the suite's resources.
func (s Suite) declare() (d declarations, err error) {
	ownNodes, ownPods := nodes, pods
	if err := errors.Join(
		addFields(&ownNodes, s.NodeLabels, objects.SetLabel),
		addFields(&ownPods, s.PodLabels, objects.SetLabel),
		addFields(&ownPods, s.PodAnnotations, objects.SetAnnotation),
	); err != nil {
		return d, err
	}
	d.kinds = slices.Concat([]objects.AnyKind{ownNodes, namespaces, ownPods}, storageKinds, deviceKinds)
	var resources []objects.Kind[apiserver.Object]
	for _, r := range s.Resources {
		kind, err := r.kind()
		if err != nil {
			return d, err
		}
		if slices.ContainsFunc(d.kinds, func(other objects.AnyKind) bool {
			return other.Describe().Step == kind.Step || other.Describe().Resource == kind.Resource
		}) {
			return d, fmt.Errorf("there are steps for %s already, so it cannot be among the Resources", r.Kind)
		}
		d.kinds, resources = append(d.kinds, kind), append(resources, kind)
	}
	if len(s.Plugins) > 0 {
		d.themes = []objects.Theme{ownTheme(ownPods.Fields[len(pods.Fields):], ownNodes.Fields[len(nodes.Fields):], resources)}
	}
	return d, nil
}

// addFields adds a user's labels or annotations to a kind. Each can also be absent.
func addFields[T apiserver.Object](kind *objects.Kind[T], spellings []string, set func(o T, key, value string)) error {
	for _, spelling := range spellings {
		field, err := declared(strings.TrimSuffix(spelling, "|"+none)+"|"+none, set)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(kind.Fields, func(other objects.Field[T]) bool { return other.Key == field.Key }) {
			return fmt.Errorf("the step %s has a word %s already, so %q cannot be declared", kind.Step, field.Key, spelling)
		}
		kind.Fields = append(slices.Clip(kind.Fields), field)
	}
	return nil
}

var plainValue = regexp.MustCompile(`^[a-z0-9][a-z0-9._/-]*$`)

// declared returns a field from a user's spelling. A trace has only lower-case letters,
// so the field has the key and the values in lower case, and numbers the values that a trace cannot spell.
func declared[T apiserver.Object](spelling string, set func(o T, key, value string)) (objects.Field[T], error) {
	key, choices, _ := strings.Cut(spelling, "=")
	key = strings.TrimSpace(key)
	field, values := objects.Field[T]{Key: strings.ToLower(key)}, map[string]string{}
	if !plainValue.MatchString(field.Key) || choices == "" {
		return field, fmt.Errorf("%q is not of the form KEY=VALUE|VALUE", spelling)
	}
	for value := range strings.SplitSeq(choices, "|") {
		value = strings.TrimSpace(value)
		word := strings.ToLower(value)
		if !plainValue.MatchString(word) || slices.Contains(field.Values, word) {
			word = fmt.Sprint("choice-", len(field.Values)+1)
		}
		field.Values, values[word] = append(field.Values, word), value
	}
	field.Set = func(o T, word string) { set(o, key, values[word]) }
	return field, nil
}

// ownTheme returns the steps about what the user's plugins read. It has no name, so every trace draws from it.
func ownTheme(ofPods []objects.Field[*v1.Pod], ofNodes []objects.Field[*v1.Node], resources []objects.Kind[apiserver.Object]) objects.Theme {
	withOwn := func(words ...objects.Word[*v1.Pod]) []objects.Word[*v1.Pod] { return append(words, wordsOf(ofPods)...) }
	own := objects.Theme{Steps: forms{
		pods.Write(withOwn(podCPU.Maybe())...), pods.Write(withOwn(podCPU.Maybe(), podOn)...),
		pods.Write(withOwn(podCPU, podNamespace.Maybe(), podPriority.Maybe())...), pods.Write(podCPU), pods.Delete(),
		lag + " " + lagPlugins, catchUp, catchUp,
	}}
	for _, field := range ofPods {
		own.Steps = append(own.Steps, pods.Write(field))
	}
	for _, field := range ofNodes {
		own.Steps = append(own.Steps, someNode.Write(field))
	}
	for _, kind := range resources {
		for _, name := range kind.Names {
			own.Opening = append(own.Opening, kind.Named(name).Write(wordsOf(kind.Fields)...))
		}
		own.Steps = append(own.Steps, kind.Write(), kind.Delete())
		for _, field := range kind.Fields {
			own.Steps = append(own.Steps, kind.Write(field), kind.Write(field))
		}
	}
	own.Opening = append(own.Opening, nodes.Named("n1").Write(nodeCPU.Is("4")),
		pods.Named("c").Write(withOwn(podCPU.Maybe())...), pods.Named("d").Write(withOwn(podCPU.Maybe())...))
	return own
}

func wordsOf[T apiserver.Object](fields []objects.Field[T]) (words []objects.Word[T]) {
	for _, field := range fields {
		words = append(words, field)
	}
	return words
}
