package apiserver

import (
	"cmp"
	"slices"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Pods is the resource for pods. It is the only resource with special handling: binding, graceful deletion and some validation.
var Pods = v1.SchemeGroupVersion.WithResource("pods")

// Finished reports whether a pod has succeeded or failed.
func Finished(pod *v1.Pod) bool {
	return pod.Status.Phase == v1.PodSucceeded || pod.Status.Phase == v1.PodFailed
}

// validatePodUpdate makes the few checks of kube-apiserver's pod validation that a scheduler's writes can fail.
func (s *Server) validatePodUpdate(before, after *v1.Pod) (errs field.ErrorList) {
	if after.Spec.NodeName != before.Spec.NodeName {
		errs = append(errs, field.Forbidden(field.NewPath("spec", "nodeName"), "only a binding can set the node"))
	}
	nominated := after.Status.NominatedNodeName != "" && after.Status.NominatedNodeName != before.Status.NominatedNodeName
	if nominated && before.Spec.NodeName != "" && s.options.BindingClearsNomination {
		errs = append(errs, field.Forbidden(field.NewPath("status", "nominatedNodeName"), "a bound pod cannot be nominated"))
	}
	return errs
}

// initialStatus returns the status of a pod that a client creates. Like kube-apiserver, it ignores the status that was sent.
func initialStatus(pod *v1.Pod) v1.PodStatus {
	status := v1.PodStatus{Phase: v1.PodPending}
	if len(pod.Spec.SchedulingGates) > 0 {
		setCondition(&status, v1.PodScheduled, v1.ConditionFalse, v1.PodReasonSchedulingGated)
	}
	return status
}

// setCondition replaces a condition of a pod, or adds it.
func setCondition(status *v1.PodStatus, name v1.PodConditionType, value v1.ConditionStatus, reason string) {
	condition := v1.PodCondition{Type: name, Status: value, Reason: reason, LastTransitionTime: metav1.Now()}
	if i := slices.IndexFunc(status.Conditions, func(c v1.PodCondition) bool { return c.Type == name }); i >= 0 {
		status.Conditions[i] = condition
	} else {
		status.Conditions = append(status.Conditions, condition)
	}
}

func (s *Server) bind(namespace string, binding *v1.Binding) error {
	before, err := s.lookUp(Pods, namespace, binding.Name)
	if err != nil {
		return err
	}
	pod := Clone(before.(*v1.Pod))
	if err := cmp.Or(checkUID(Pods, pod, binding.UID), checkVersion(Pods, pod, binding.ResourceVersion), checkBindable(pod)); err != nil {
		return err
	}
	pod.Spec.NodeName = binding.Target.Name
	for key, value := range binding.Annotations {
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, key, value)
	}
	if s.options.BindingCopiesLabels && len(binding.Labels) > 0 {
		pod.Labels = labels.Merge(pod.Labels, binding.Labels)
	}
	if s.options.BindingClearsNomination {
		pod.Status.NominatedNodeName = ""
	}
	setCondition(&pod.Status, v1.PodScheduled, v1.ConditionTrue, "")
	s.commit(Pods, before, pod)
	return nil
}

func checkBindable(pod *v1.Pod) error {
	switch {
	case pod.DeletionTimestamp != nil:
		return conflict(Pods, pod, "the pod is terminating")
	case pod.Spec.NodeName != "":
		return conflict(Pods, pod, "the pod is already bound")
	case len(pod.Spec.SchedulingGates) > 0:
		return conflict(Pods, pod, "the pod has scheduling gates")
	default:
		return nil
	}
}
