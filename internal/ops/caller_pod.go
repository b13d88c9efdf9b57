package ops

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// SecondProfile is the spec.schedulerName of a pod that is not the default profile's.
const SecondProfile = "second-scheduler"

// naming returns the name by which the trace knows a pod.
type naming func(*v1.Pod) string

// namingOf reads the namespace only if the trace has several, since other adapters may return any.
func namingOf(namespaces bool) naming {
	if namespaces {
		return func(pod *v1.Pod) string { return target.NameOf(pod) }
	}
	return (*v1.Pod).GetName
}

// Signature returns what a pod's own profile signs it with.
func Signature(pod *v1.Pod) string { return signature(pod.Spec.SchedulerName, pod) }

// signature changes with the labels and the tolerations, which a plugin could read.
func signature(profile string, pod *v1.Pod) string {
	return profile + " label=" + cmp.Or(pod.Labels["version"], "0") + " tolerations=" + strconv.Itoa(len(pod.Spec.Tolerations))
}

// newPod returns the version before the first of a pod. The serial number makes UIDs sort by creation.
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

// edit makes pod the next version. It replaces maps and slices, which older versions share.
func edit(pod *v1.Pod, step trace.Step) {
	pod.Generation++
	pod.ResourceVersion = strconv.FormatInt(pod.Generation, 10)
	if step.SetsPriority {
		pod.Spec.Priority = ptr.To(step.Priority)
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
