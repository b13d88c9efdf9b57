package conformance

import (
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podv1 "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"
)

// podFaults returns the reasons to refuse a pod's next version, as far as they concern a scheduler.
func podFaults(before, after *v1.Pod) (faults field.ErrorList) {
	if after.Spec.NodeName != before.Spec.NodeName {
		faults = append(faults, field.Forbidden(field.NewPath("spec", "nodeName"), "only a binding sets it"))
	}
	nominated := after.Status.NominatedNodeName != "" && after.Status.NominatedNodeName != before.Status.NominatedNodeName
	if nominated && before.Spec.NodeName != "" && bindingEndsNomination() {
		faults = append(faults, field.Forbidden(field.NewPath("status", "nominatedNodeName"), "the pod is bound"))
	}
	return faults
}

// firstStatus is the status of a pod that a client creates, whatever that asked for.
func firstStatus(pod *v1.Pod) v1.PodStatus {
	status := v1.PodStatus{Phase: v1.PodPending}
	if len(pod.Spec.SchedulingGates) > 0 {
		podv1.UpdatePodCondition(&status, &v1.PodCondition{Type: v1.PodScheduled, Status: v1.ConditionFalse, Reason: v1.PodReasonSchedulingGated})
	}
	return status
}

func asTerminating(pod *v1.Pod) *v1.Pod {
	pod = clone(pod)
	pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = ptr.To(metav1.Now()), pod.Spec.TerminationGracePeriodSeconds
	return pod
}
