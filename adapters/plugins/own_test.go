package conformance

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// kinds returns Kubernetes' kinds, with the labels and annotations that the suite declares, and then its resources.
func (s suite) kinds() ([]*kind, error) {
	ownNodes, ownPods := *nodes, *pods
	for _, marks := range []struct {
		of        *kind
		spellings []string
		set       func(o object, key, value string)
	}{{&ownNodes, s.NodeLabels, setLabel}, {&ownPods, s.PodLabels, setLabel}, {&ownPods, s.PodAnnotations, setAnnotation}} {
		for _, spelling := range marks.spellings {
			a, err := declared(strings.TrimSuffix(spelling, "|"+none)+"|"+none, marks.set)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(marks.of.attributes, func(other attribute) bool { return other.key == a.key }) {
				return nil, fmt.Errorf("the step %s has a word %s already, so %q cannot be declared", marks.of.step, a.key, spelling)
			}
			marks.of.attributes = append(slices.Clip(marks.of.attributes), a)
		}
	}
	kinds := slices.Concat([]*kind{&ownNodes, namespaces, &ownPods}, storageKinds, deviceKinds)
	for _, c := range s.Resources {
		k, err := c.kind()
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(kinds, func(other *kind) bool { return other.step == k.step || other.resource == k.resource }) {
			return nil, fmt.Errorf("there are steps for %s already, so it cannot be among the Resources", c.Kind)
		}
		kinds = append(kinds, k)
	}
	return kinds, nil
}

var plainValue = regexp.MustCompile(`^[a-z0-9][a-z0-9._/-]*$`)

// declared returns an attribute from a user's spelling. A trace has only small letters,
// so it spells the key and the values in those, and numbers the values that it cannot spell.
func declared(spelling string, set func(o object, key, value string)) (attribute, error) {
	key, choices, _ := strings.Cut(spelling, "=")
	key = strings.TrimSpace(key)
	a, values := attribute{key: strings.ToLower(key)}, map[string]string{}
	if !plainValue.MatchString(a.key) || choices == "" {
		return a, fmt.Errorf("%q is not of the form KEY=VALUE|VALUE", spelling)
	}
	for value := range strings.SplitSeq(choices, "|") {
		value = strings.TrimSpace(value)
		word := strings.ToLower(value)
		if !plainValue.MatchString(word) || slices.Contains(a.values, word) {
			word = fmt.Sprint("choice-", len(a.values)+1)
		}
		a.values, values[word] = append(a.values, word), value
	}
	a.set = func(o object, word string) { set(o, key, values[word]) }
	return a, nil
}

// ownThemes returns the steps about what the suite's own plugins read. They have no name, so every trace draws them.
func (s suite) ownThemes(kinds []*kind) []theme {
	if len(s.Plugins) == 0 {
		return nil
	}
	marks := keysOf(kindOf(kinds, pods.step).attributes[len(pods.attributes):])
	marked := strings.Join(marks, " ")
	own := theme{steps: []string{
		"pod * cpu? " + marked, "pod * cpu? on " + marked, "pod * cpu namespace? priority? " + marked, "pod * cpu", "pod * deleted",
		lag + " " + lagPlugins, catchUp, catchUp,
	}}
	for _, key := range marks {
		own.steps = append(own.steps, "pod * "+key)
	}
	for _, key := range keysOf(kindOf(kinds, nodes.step).attributes[len(nodes.attributes):]) {
		own.steps = append(own.steps, "node * "+key)
	}
	for _, k := range kinds[len(kinds)-len(s.Resources):] {
		keys := keysOf(k.attributes)
		for name := range strings.SplitSeq(k.names, "|") {
			own.opens = append(own.opens, strings.Join(append([]string{k.step, name}, keys...), " "))
		}
		own.steps = append(own.steps, k.step+" *", k.step+" * "+deleted)
		for _, key := range keys {
			own.steps = append(own.steps, k.step+" * "+key, k.step+" * "+key)
		}
	}
	own.opens = append(own.opens, "node n1 cpu=4", "pod c cpu? "+marked, "pod d cpu? "+marked)
	return []theme{own}
}

func keysOf(attributes []attribute) (keys []string) {
	for _, a := range attributes {
		keys = append(keys, a.key)
	}
	return keys
}
