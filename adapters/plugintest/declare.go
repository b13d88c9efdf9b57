package plugintest

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// declarations holds the kinds that a suite's traces can write and, if the suite has Plugins, the theme of steps for those plugins.
type declarations struct {
	// kindList ends with the suite's Resources, which numResources counts.
	kindList     []objects.AnyKind
	numResources int
	// kinds maps a step's name, such as "node", to the kind that the step writes. stepOf maps that kind's resource to the name.
	kinds   map[string]objects.AnyKind
	stepOf  map[apiserver.Resource]string
	catalog apiserver.Catalog
	themes  []objects.Theme
	// requests holds the fields that set a pod's requests: the suite's PodRequests, or else the CPUs.
	requests []objects.Field[*v1.Pod]
}

// declare returns the built-in kinds, extended with the suite's labels, annotations and requests, followed by the suite's Resources.
func (s Suite) declare() (*declarations, error) {
	d := &declarations{kinds: map[string]objects.AnyKind{}, stepOf: map[apiserver.Resource]string{}, catalog: apiserver.NewCatalog()}
	for _, name := range s.underTest() {
		if s.Others[name] != nil {
			return nil, fmt.Errorf("%s is in both Suite.Plugins and Suite.Others, whose plugins are never blamed; remove it from one", name)
		}
	}
	customNodes, customPods := nodes, pods
	if err := errors.Join(
		addFields(&customNodes, "label", s.NodeLabels, objects.SetLabel),
		addFields(&customPods, "label", s.PodLabels, objects.SetLabel),
		addFields(&customPods, "annotation", s.PodAnnotations, objects.SetAnnotation),
	); err != nil {
		return nil, err
	}
	custom := customFields{metadata: customPods.Fields[len(pods.Fields):], nodeLabels: customNodes.Fields[len(nodes.Fields):]}
	var podErr, nodeErr error
	custom.requests, podErr = addQuantities(&customPods, s.PodRequests, request)
	custom.capacity, nodeErr = addQuantities(&customNodes, s.NodeCapacity, setAllocatable)
	if err := errors.Join(podErr, nodeErr); err != nil {
		return nil, err
	}
	customNodes.New = withFirstValues(nodes.New, custom.capacity)
	if d.requests = custom.requests; len(d.requests) == 0 {
		d.requests = []objects.Field[*v1.Pod]{podCPU}
	}
	for _, kind := range slices.Concat([]objects.AnyKind{customNodes, namespaces, customPods}, storageKinds, deviceKinds) {
		d.add(kind)
	}
	if !podGroupKind.Empty() {
		d.add(podGroups)
	}
	for _, r := range s.Resources {
		kind, err := r.kind()
		if err != nil {
			return nil, err
		}
		if d.kinds[kind.Step] != nil || d.stepOf[kind.Resource] != "" || slices.Contains(reservedWords, kind.Step) {
			return nil, fmt.Errorf("the suite already has steps for the kind %s; remove it from Suite.Resources", r.Kind)
		}
		d.add(kind)
		d.numResources, custom.resources = d.numResources+1, append(custom.resources, kind)
	}
	if len(s.Plugins) > 0 {
		d.themes = []objects.Theme{custom.theme()}
	}
	return d, nil
}

var reservedWords = []string{objects.LagStep, objects.FaultStep, objects.Relist, objects.Restart}

func (d *declarations) add(kind objects.AnyKind) {
	description := kind.Describe()
	d.kindList, d.kinds[description.Step], d.stepOf[description.Resource] = append(d.kindList, kind), kind, description.Step
	d.catalog.Add(description.Resource, description.Example)
}

// addQuantities adds the user's requests or capacities to a kind as fields, and returns them. For a resource that the kind has a
// field for already, such as cpu, that field gets the user's values too.
func addQuantities[T apiserver.Object](kind *objects.Kind[T], specs []string, set func(T, v1.ResourceName, resource.Quantity)) (added []objects.Field[T], _ error) {
	for _, spec := range specs {
		var invalid error
		field, err := parseField(spec, func(o T, key, value string) {
			amount, err := resource.ParseQuantity(value)
			if err != nil || amount.Sign() < 0 {
				invalid = fmt.Errorf("%q in %q is not a quantity such as 2 or 1Gi", value, spec)
			}
			set(o, v1.ResourceName(key), amount)
		})
		for _, value := range field.Values {
			field.Set(kind.New(kind.Names[0]), value)
		}
		if err = cmp.Or(err, invalid); err != nil {
			return nil, err
		}
		if err := checkValues(*kind, field, spec); err != nil {
			return nil, err
		}
		added, kind.Fields = append(added, field), slices.Clone(kind.Fields)
		i := slices.IndexFunc(kind.Fields, func(other objects.Field[T]) bool { return other.Key == field.Key })
		if i < 0 {
			kind.Fields = append(kind.Fields, field)
			continue
		}
		builtIn := kind.Fields[i]
		kind.Fields[i] = builtIn.Also(slices.DeleteFunc(slices.Clone(field.Values), func(value string) bool { return slices.Contains(builtIn.Values, value) })...)
		kind.Fields[i].Set = func(o T, value string) {
			if slices.Contains(field.Values, value) {
				field.Set(o, value)
			} else {
				builtIn.Set(o, value)
			}
		}
	}
	return added, nil
}

// withFirstValues returns a constructor whose objects have the first value of each field.
func withFirstValues[T apiserver.Object](construct func(string) T, fields []objects.Field[T]) func(string) T {
	return func(name string) T {
		o := construct(name)
		for _, field := range fields {
			field.Set(o, field.Values[0])
		}
		return o
	}
}

// addFields adds the user's labels or annotations to a kind as fields. Each field also gets the value none, which removes it.
// If the kind has a field with the same key, the user's field gets the prefix, as in label.app.
func addFields[T apiserver.Object](kind *objects.Kind[T], prefix string, specs []string, set func(o T, key, value string)) error {
	for _, spec := range specs {
		field, err := parseField(strings.TrimSuffix(spec, "|"+none)+"|"+none, set)
		if err != nil {
			return err
		}
		sameKey := func(other objects.Field[T]) bool { return other.Key == field.Key }
		if slices.ContainsFunc(kind.Fields, sameKey) {
			field.Key = prefix + "." + field.Key
		}
		if slices.ContainsFunc(kind.Fields, sameKey) {
			return fmt.Errorf("the key of %q is declared too often", spec)
		}
		if err := checkValues(*kind, field, spec); err != nil {
			return err
		}
		kind.Fields = append(slices.Clip(kind.Fields), field)
	}
	return nil
}

// checkValues refuses a value that Kubernetes would refuse, because every step with that value would do nothing.
func checkValues[T apiserver.Object](kind objects.Kind[T], field objects.Field[T], spec string) error {
	for i, value := range field.Values {
		o := kind.New(kind.Names[0])
		o.SetName(kind.Names[0])
		if field.Set(o, value); !kind.Valid(o, nil) {
			return fmt.Errorf("the key or value number %d of %q is not valid for a %s", i+1, spec, kind.Step)
		}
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
