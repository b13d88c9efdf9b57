package plugintest

import (
	"maps"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// The name of a write comes from its objects and not from the scheduler's events, which differ between releases.

// name returns what a write is called in the id of a finding about a pod, such as NodeAdd or AssignedPodLabel.
func (w *write) name(about *v1.Pod) string {
	pod, isPod := w.Subject().(*v1.Pod)
	switch {
	case !isPod:
		return apiserver.KindOf(w.Subject()) + w.aspect()
	case pod.UID == about.UID:
		return "TargetPod" + w.aspect()
	case pod.Spec.NodeName != "":
		return "AssignedPod" + w.aspect()
	default:
		return "UnscheduledPod" + w.aspect()
	}
}

// eventResource returns the name by which a plugin registers for a custom resource.
func eventResource(r apiserver.Resource) string { return r.Resource + "." + r.Version + "." + r.Group }

const terminateAspect, resizeAspect, otherAspect = "Terminate", "Resize", "Update"

func (w *write) aspect() string {
	switch {
	case w.Before == nil:
		return "Add"
	case w.After == nil:
		return "Delete"
	case !maps.Equal(w.Before.GetLabels(), w.After.GetLabels()):
		return "Label"
	}
	switch before := w.Before.(type) {
	case *v1.Node:
		return nodeAspect(before, w.After.(*v1.Node))
	case *v1.Pod:
		return podAspect(before, w.After.(*v1.Pod))
	default:
		return otherAspect
	}
}

func nodeAspect(before, after *v1.Node) string {
	switch {
	case !equality.Semantic.DeepEqual(before.Spec, after.Spec):
		return "Taint"
	case !equality.Semantic.DeepEqual(before.Status.Allocatable, after.Status.Allocatable):
		return "Allocatable"
	default:
		return otherAspect
	}
}

func podAspect(before, after *v1.Pod) string {
	switch {
	case before.Spec.NodeName != after.Spec.NodeName:
		return "Add"
	case (before.DeletionTimestamp == nil) != (after.DeletionTimestamp == nil):
		return terminateAspect
	case len(before.Spec.Tolerations) != len(after.Spec.Tolerations):
		return "Toleration"
	case len(before.Spec.SchedulingGates) != len(after.Spec.SchedulingGates):
		return "Ungate"
	case !before.Spec.Containers[0].Resources.Requests.Cpu().Equal(*after.Spec.Containers[0].Resources.Requests.Cpu()):
		return resizeAspect
	case before.Status.NominatedNodeName != "" && before.Status.NominatedNodeName != after.Status.NominatedNodeName:
		return "Nomination"
	case !maps.Equal(before.Annotations, after.Annotations):
		return "Annotation"
	default:
		return otherAspect
	}
}

// matters is false of what the scheduler notes in a pod's status after each attempt, which is most of all writes.
func (w *write) matters() bool {
	_, isPod := w.Subject().(*v1.Pod)
	return !isPod || w.aspect() != otherAspect
}

// eventsFor returns the events of a write by which a pod could have been woken.
func (w *write) eventsFor(pod *v1.Pod) (events []event) {
	switch subject := w.Subject().(type) {
	case *v1.Namespace, *v1.Node:
		return w.told
	case *v1.Pod:
		if subject.UID != pod.UID || w.Before == nil || w.After == nil {
			return w.told
		}
		// The queue makes these itself.
		for _, e := range changesToTarget(subject, w.Before.(*v1.Pod)) {
			events = append(events, event{e, w.Before, w.After})
		}
		return events
	}
	if len(w.told) > 0 {
		return w.told
	}
	// The scheduler listens to other kinds only as far as some plugin has registered.
	e := event{fwk.ClusterEvent{Resource: fwk.EventResource(apiserver.KindOf(w.Subject())), ActionType: fwk.Update}, w.Before, w.After}
	if _, isCustom := w.Subject().(*unstructured.Unstructured); isCustom {
		e.Resource = fwk.EventResource(eventResource(w.Resource))
	}
	if w.Before == nil {
		e.ActionType = fwk.Add
	} else if w.After == nil {
		e.ActionType = fwk.Delete
	}
	return []event{e}
}
