package conformance

import (
	"cmp"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/util/feature"
	podv1 "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/features"
	"k8s.io/utils/ptr"
)

var podResource = v1.SchemeGroupVersion.WithResource("pods")

// bindingEndsNomination follows the release that the adapter is built with: it is off in 1.34, and on from 1.35.
func bindingEndsNomination() bool {
	return feature.DefaultFeatureGate.Enabled(features.ClearingNominatedNodeNameAfterBinding)
}

func (a *apiObjects) bind(namespace string, binding *v1.Binding) error {
	before, err := a.lookUp(podResource, namespace, binding.Name)
	if err != nil {
		return err
	}
	pod := clone(before.(*v1.Pod))
	if err := cmp.Or(checkUID(podResource, pod, binding.UID), checkVersion(podResource, pod, binding.ResourceVersion), checkBindable(pod)); err != nil {
		return err
	}
	pod.Spec.NodeName = binding.Target.Name
	if bindingEndsNomination() {
		pod.Status.NominatedNodeName = ""
	}
	podv1.UpdatePodCondition(&pod.Status, &v1.PodCondition{Type: v1.PodScheduled, Status: v1.ConditionTrue})
	a.commit(podResource, before, pod)
	return nil
}

func checkBindable(pod *v1.Pod) error {
	switch {
	case pod.DeletionTimestamp != nil:
		return conflictOver(podResource, pod, "it is terminating")
	case pod.Spec.NodeName != "":
		return conflictOver(podResource, pod, "it is bound")
	case len(pod.Spec.SchedulingGates) > 0:
		return conflictOver(podResource, pod, "it has scheduling gates")
	default:
		return nil
	}
}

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
