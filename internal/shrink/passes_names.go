package shrink

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// field returns pointers to a step's pod, group or node names. The name of the step's own subject comes first.
type field func(*trace.Step) []*string

func groupOf(s *trace.Step) []*string { return []*string{&s.Group, &s.Parent} }
func nodeOf(s *trace.Step) []*string  { return []*string{&s.Node} }

func podOf(s *trace.Step) []*string {
	names := []*string{&s.Pod}
	for i := range s.Others {
		names = append(names, &s.Others[i])
	}
	return names
}

// namesIn returns the distinct pod, group or node names of a trace, in order of first use.
func namesIn(t trace.Trace, of field) (names []string) {
	for i := range t.Steps {
		for _, name := range of(&t.Steps[i]) {
			if *name != "" && !slices.Contains(names, *name) {
				names = append(names, *name)
			}
		}
	}
	return names
}

func renamed(t trace.Trace, of field, to map[string]string) trace.Trace {
	t.Steps = slices.Clone(t.Steps)
	for i := range t.Steps {
		step := &t.Steps[i]
		step.Others, step.Words = slices.Clone(step.Others), renamedWords(step.Words, to)
		for _, name := range of(step) {
			*name = cmp.Or(to[*name], *name)
		}
	}
	return t
}

// splitNamespace splits "other/a" into "other/" and "a", and "a" into "" and "a".
func splitNamespace(name string) (namespace, rest string) {
	slash := strings.IndexByte(name, '/')
	return name[:slash+1], name[slash+1:]
}

// inOneNamespace moves every pod and group to the default namespace, and renames them so that they stay distinct.
func inOneNamespace(t trace.Trace) iter.Seq[trace.Trace] {
	for _, of := range []field{podOf, groupOf} {
		to := map[string]string{}
		for _, name := range namesIn(t, of) {
			to[name] = strings.ReplaceAll(name, "/", "-")
		}
		t = renamed(t, of, to)
	}
	return withTidyNames(t)
}

// renamedWords renames the arguments of a custom step. It assumes that an argument which equals a name refers to that name.
func renamedWords(words []string, to map[string]string) []string {
	words = slices.Clone(words)
	for i := 1; i < len(words); i++ {
		words[i] = cmp.Or(to[words[i]], words[i])
	}
	return words
}

// withoutEachName drops all the steps about one pod or group, for each pod and group in turn.
func withoutEachName(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for _, of := range []field{podOf, groupOf} {
			for _, name := range namesIn(t, of) {
				if !yield(without(t, func(i int) bool { return *of(&t.Steps[i])[0] == name })) {
					return
				}
			}
		}
	}
}

// withMergedPods gives the steps of one pod to another pod of the same namespace.
func withMergedPods(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		pods := namesIn(t, podOf)
		for i, j := range pairs(len(pods), longestForTriples) {
			together := target.KeyOf(pods[i]).Namespace == target.KeyOf(pods[j]).Namespace
			if together && !yield(renamed(t, podOf, map[string]string{pods[j]: pods[i]})) {
				return
			}
		}
	}
}

func withTidyNames(t trace.Trace) iter.Seq[trace.Trace] {
	return slices.Values([]trace.Trace{tidied(t)})
}

// tidied renames the pods to a, b, c, the groups to g, h and the nodes to n1, n2, in order of first use.
// A trace with expect lines is returned unchanged, because those lines would still use the old names.
func tidied(t trace.Trace) trace.Trace {
	if t.Len() < len(t.Steps) {
		return t
	}
	rename := func(of field, name func(i int) string) {
		to, used := map[string]string{}, []string{}
		for _, old := range namesIn(t, of) {
			namespace, rest := splitNamespace(old)
			if !slices.Contains(used, rest) {
				used = append(used, rest)
			}
			to[old] = namespace + name(slices.Index(used, rest))
		}
		t = renamed(t, of, to)
	}
	rename(podOf, func(i int) string { return letter('a', i) })
	rename(groupOf, func(i int) string { return letter('g', i) })
	rename(nodeOf, func(i int) string { return "n" + strconv.Itoa(i+1) })
	return t
}

func letter(first rune, i int) string {
	if r := first + rune(i); r <= 'z' {
		return string(r)
	}
	return string(first) + strconv.Itoa(i)
}
