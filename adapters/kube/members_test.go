//go:build kube137 && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	scheduling "k8s.io/api/scheduling/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/queueconform/queueconform/target"
)

// native names a pod's group in its spec, where the suite's older API types have no field for it.
func native(pod *v1.Pod) *v1.Pod {
	group := pod.Labels[target.GroupLabel]
	if group == "" {
		return pod
	}
	member := *pod
	member.Spec.SchedulingGroup = &v1.PodSchedulingGroup{PodGroupName: &group}
	return &member
}

func podGroup(name string, priority *int32) *scheduling.PodGroup {
	return &scheduling.PodGroup{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
		Spec:       scheduling.PodGroupSpec{Priority: priority},
	}
}
