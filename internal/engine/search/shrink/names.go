package shrink

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/queueconform/queueconform/trace"
)

// field picks one kind of name out of a step.
type field func(*trace.Step) *string

func podOf(s *trace.Step) *string   { return &s.Pod }
func groupOf(s *trace.Step) *string { return &s.Group }
func nodeOf(s *trace.Step) *string  { return &s.Node }

// namesIn returns the names of one kind, in order of first use.
func namesIn(t trace.Trace, of field) (names []string) {
	for i := range t.Steps {
		if name := *of(&t.Steps[i]); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func renamed(t trace.Trace, of field, to map[string]string) trace.Trace {
	t.Steps = slices.Clone(t.Steps)
	for i := range t.Steps {
		if name, ok := to[*of(&t.Steps[i])]; ok {
			*of(&t.Steps[i]) = name
		}
		t.Steps[i].Words = renamedWords(t.Steps[i].Words, to)
	}
	return t
}

// renamedWords takes any argument of a target's own step that is spelt like a name for that name.
func renamedWords(words []string, to map[string]string) []string {
	words = slices.Clone(words)
	for i := 1; i < len(words); i++ {
		words[i] = cmp.Or(to[words[i]], words[i])
	}
	return words
}

// withoutEachName drops all the steps of one pod or group.
func withoutEachName(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for _, of := range []field{podOf, groupOf} {
			for _, name := range namesIn(t, of) {
				if !yield(without(t, func(i int) bool { return *of(&t.Steps[i]) == name })) {
					return
				}
			}
		}
	}
}

// withMergedPods lets one pod play the parts of two.
func withMergedPods(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		pods := namesIn(t, podOf)
		for i, j := range pairs(len(pods), longestForTriples) {
			if !yield(renamed(t, podOf, map[string]string{pods[j]: pods[i]})) {
				return
			}
		}
	}
}

func withTidyNames(t trace.Trace) iter.Seq[trace.Trace] {
	return slices.Values([]trace.Trace{tidied(t)})
}

// tidied names the pods a, b, c, the groups g, h and the nodes n1, n2, in order of first use.
// It leaves alone a trace whose expect lines use the old names.
func tidied(t trace.Trace) trace.Trace {
	if t.Len() < len(t.Steps) {
		return t
	}
	rename := func(of field, name func(i int) string) {
		to := map[string]string{}
		for i, old := range namesIn(t, of) {
			to[old] = name(i)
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
