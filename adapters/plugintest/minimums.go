package plugintest

import (
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/target"
)

// A plugin that rejects every pod, or no pod, passes most rules. So a run must see each plugin under test do both.

// anyPlugin stands for all the plugins together, in a suite that names none.
const anyPlugin = "Some plugin"

// reachedEndNote counts the traces in which no bug, not even a bug of Kubernetes, kept the later steps from being checked.
const reachedEndNote = "A trace was checked to its last step"

func rejectedNote(plugin string) string { return plugin + " rejected a pod" }

func acceptedNote(plugin string) string {
	if plugin == anyPlugin {
		plugin = "Every plugin"
	}
	return plugin + " accepted a pod"
}

// underTest returns the names of the suite's plugins, or anyPlugin.
func (s Suite) underTest() []string {
	if len(s.Plugins) == 0 {
		return []string{anyPlugin}
	}
	return slices.Sorted(maps.Keys(s.Plugins))
}

func (s Suite) minimums() (all []target.Minimum) {
	for _, plugin := range s.underTest() {
		all = append(all, target.Minimum{
			Note:   acceptedNote(plugin),
			Advice: "declare values with which a pod can be bound, and give each resource of PodRequests a NodeCapacity",
		}, target.Minimum{
			Note: rejectedNote(plugin),
			Advice: "declare the PodLabels, PodAnnotations, PodRequests, NodeLabels and Resources that the plugin reads, with values that make it " +
				"reject a pod, or move a plugin that never rejects to Others",
		})
	}
	if len(s.Plugins) > 0 {
		all = append(all, target.Minimum{Note: reachedEndNote, Advice: "most traces hit a bug first, and --verbose says which"})
	}
	return all
}

// noteAccepted counts a pod that has been bound.
func (s setup) noteAccepted(j *journal, pod *v1.Pod) {
	if !s.concerns(pod) {
		return
	}
	for _, plugin := range s.suite.underTest() {
		j.note(acceptedNote(plugin))
	}
}

// concerns reports whether a pod has any of the labels or annotations that the suite declares, and any of its requests.
// A plugin usually accepts any other pod without a look.
func (s setup) concerns(pod *v1.Pod) bool {
	declared := func(specs []string, has func(key string) bool) bool {
		return slices.ContainsFunc(specs, func(spec string) bool {
			key, _, _ := strings.Cut(spec, "=")
			return has(strings.TrimSpace(key))
		})
	}
	metadata := slices.Concat(s.suite.PodLabels, s.suite.PodAnnotations)
	marked := declared(metadata, func(key string) bool { return pod.Labels[key] != "" || pod.Annotations[key] != "" })
	requests := declared(s.suite.PodRequests, func(key string) bool {
		_, has := pod.Spec.Containers[0].Resources.Requests[v1.ResourceName(key)]
		return has
	})
	return (marked || len(metadata) == 0) && (requests || len(s.suite.PodRequests) == 0)
}
