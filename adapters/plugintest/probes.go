package plugintest

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// probeSource is an annotation that says, for a finding's message, which pod a probe was made from.
const probeSource = "queueconform.invalid/probe"

// probes returns the pods that the restart rule asks about. A drift shows only to a pod that competes for the same things as the
// trace's pods did. So the probes are the pending pods, and new pods like each pod of the trace, with each size of request.
func (c *cluster) probes() (probes []*v1.Pod) {
	for _, pod := range podsOf(c.server) {
		if pod.Spec.NodeName == "" {
			probes = append(probes, pod)
		}
	}
	var originals []*v1.Pod
	for _, w := range c.history {
		pod, written := w.After.(*v1.Pod)
		if written && !slices.ContainsFunc(originals, func(other *v1.Pod) bool { return alike(pod, other) }) {
			originals = append(originals, pod)
		}
	}
	add := func(pod *v1.Pod, source string) {
		probe := &v1.Pod{Spec: pod.Spec, Status: v1.PodStatus{Phase: v1.PodPending, QOSClass: pod.Status.QOSClass}}
		probe.Name, probe.Namespace, probe.UID = fmt.Sprint("probe-", len(probes)), pod.Namespace, types.UID(fmt.Sprint("probe-", len(probes)))
		probe.Labels, probe.Annotations = pod.Labels, labels.Merge(pod.Annotations, labels.Set{probeSource: source})
		probe.Spec.NodeName, probe.Spec.SchedulingGates = "", nil
		probes = append(probes, probe)
	}
	for i, pod := range originals {
		source := "a new pod like " + pod.Name
		add(pod, source)
		// A plugin tells pods apart by their metadata, so one pod with given metadata is enough to try each size with.
		if slices.ContainsFunc(originals[:i], func(other *v1.Pod) bool { return sameMetadata(pod, other) }) || len(c.suite.Plugins) == 0 && i > 0 {
			continue
		}
		for _, field := range c.requests {
			for _, value := range field.Values {
				sized := apiserver.Clone(pod)
				field.Set(sized, value)
				add(sized, fmt.Sprintf("%s with %s=%s", source, field.Key, value))
			}
		}
	}
	return probes
}

func describeProbe(pod *v1.Pod) string { return cmp.Or(pod.Annotations[probeSource], "pod "+pod.Name) }

func sameMetadata(a, b *v1.Pod) bool {
	return a.Namespace == b.Namespace && maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations)
}

// alike reports whether two pods differ only in their names, nodes and statuses.
func alike(a, b *v1.Pod) bool {
	return sameMetadata(a, b) && reflect.DeepEqual(&onNode(a, "").Spec, &onNode(b, "").Spec)
}
