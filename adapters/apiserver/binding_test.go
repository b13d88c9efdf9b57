package conformance

import (
	"cmp"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/util/feature"
	podv1 "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/features"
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
