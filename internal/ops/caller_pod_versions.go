package ops

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// SecondProfile is the spec.schedulerName of the pods that belong to the second scheduler profile.
const SecondProfile = "second-scheduler"

// naming returns the name by which the trace knows a pod.
type naming func(*v1.Pod) string

// namingOf ignores a pod's namespace unless the trace has several, because most adapters need not preserve the namespace.
func namingOf(namespaces bool) naming {
	if namespaces {
		return func(pod *v1.Pod) string { return target.NameOf(pod) }
	}
	return (*v1.Pod).GetName
}

// Signature returns the signature that a pod's own scheduler profile computes for the pod.
func Signature(pod *v1.Pod) string { return signature(pod.Spec.SchedulerName, pod) }

// signature depends on the pod's version label and tolerations, so that an update which matters to a plugin changes it.
func signature(profile string, pod *v1.Pod) string {
	return profile + " label=" + cmp.Or(pod.Labels["version"], "0") + " tolerations=" + strconv.Itoa(len(pod.Spec.Tolerations))
}

// newPod returns a pod that [edit] then turns into its first version. The serial number makes UIDs sort by creation.
func newPod(step trace.Step, serial int, generation int64) *v1.Pod {
	priority, key := step.Priority, target.KeyOf(step.Pod)
	pod := &v1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:         key.Namespace,
			Name:              key.Name,
			UID:               types.UID(strconv.Itoa(1e6 + serial)[1:] + "-" + key.Name),
			Generation:        generation,
			CreationTimestamp: metav1.Now(),
		},
		Spec: v1.PodSpec{SchedulerName: v1.DefaultSchedulerName, Priority: &priority},
	}
	if step.Group != "" {
		pod.Labels = map[string]string{target.GroupLabel: target.KeyOf(step.Group).Name}
	}
	if step.SecondProfile {
		pod.Spec.SchedulerName = SecondProfile
	}
	return pod
}

// edit turns pod into its next version. It replaces maps and slices and never modifies them, because older versions share them.
func edit(pod *v1.Pod, step trace.Step) {
	pod.Generation++
	pod.ResourceVersion = strconv.FormatInt(pod.Generation, 10)
	if step.SetsPriority {
		priority := step.Priority
		pod.Spec.Priority = &priority
	}
	if step.Changes.Has(trace.Label | trace.Hold | trace.Unhold) {
		pod.Labels = maps.Clone(pod.Labels)
	}
	if step.Changes.Has(trace.Label) {
		metav1.SetMetaDataLabel(&pod.ObjectMeta, "version", pod.ResourceVersion)
	}
	if step.Changes.Has(trace.Hold) {
		metav1.SetMetaDataLabel(&pod.ObjectMeta, holdLabel, "true")
	}
	if step.Changes.Has(trace.Unhold) {
		delete(pod.Labels, holdLabel)
	}
	if step.Changes.Has(trace.Annotation) {
		pod.Annotations = map[string]string{"version": pod.ResourceVersion}
	}
	if step.Changes.Has(trace.Toleration) {
		added := v1.Toleration{Key: "taint-" + pod.ResourceVersion, Operator: v1.TolerationOpExists}
		pod.Spec.Tolerations = append(slices.Clip(pod.Spec.Tolerations), added)
	}
	if step.Changes.Has(trace.Gates) {
		pod.Spec.SchedulingGates = []v1.PodSchedulingGate{{Name: "queueconform/gate"}}
	}
	if step.Changes.Has(trace.DropGates) {
		pod.Spec.SchedulingGates = nil
	}
	if step.Changes.Has(trace.Nominated) {
		pod.Status.NominatedNodeName = step.Node
	}
}

func withNode(pod *v1.Pod, node string) *v1.Pod {
	next := *pod
	next.Spec.NodeName = node
	return &next
}
