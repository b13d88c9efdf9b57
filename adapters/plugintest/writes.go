package plugintest

import (
	"maps"
	"sync"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// write is a write to the API server, or a change inside the scheduler such as an assumed pod, with the cluster events that it caused.
type write struct {
	*apiserver.Write
	events []event
	// observed says that the write has been passed to the rejection tracker.
	observed bool
	// ambiguous says that this stands for several writes whose effects cannot be told apart, so no finding may blame it.
	ambiguous bool
}

// severalWrites and noWrite stand in for the write that ended a rejection, if that was one of several writes or none at all.
var (
	severalWrites = &write{Write: &apiserver.Write{After: &v1.Node{}}, ambiguous: true}
	noWrite       = &write{Write: &apiserver.Write{After: &v1.Node{}}}
)

// writeIndex maps each [apiserver.Write] to its write, so that a write that is delivered twice keeps its events.
type writeIndex struct {
	server *apiserver.Server
	all    sync.Map
}

func (ws *writeIndex) of(w *apiserver.Write) *write {
	known, _ := ws.all.LoadOrStore(w, &write{Write: w})
	return known.(*write)
}

// announce queues a change inside the scheduler, which no watch reports, so that the tracker sees it in order with the API writes.
func (ws *writeIndex) announce(change apiserver.Write, events ...event) {
	ws.of(&change).events = events
	ws.server.Announce(&change)
}

// name returns the name of a write in a finding's id, such as NodeAdd or AssignedPodLabel. about is the stranded pod.
// The name is derived from the objects and not from the scheduler's events, because those events differ between releases.
func (w *write) name(about *v1.Pod) string {
	pod, isPod := w.Subject().(*v1.Pod)
	switch {
	case !isPod:
		return apiserver.KindOf(w.Subject()) + w.action()
	case pod.UID == about.UID:
		return "TargetPod" + w.action()
	case pod.Spec.NodeName != "":
		return "AssignedPod" + w.action()
	default:
		return "UnscheduledPod" + w.action()
	}
}

// eventResource returns the name that a plugin uses in EventsToRegister for a custom resource, such as quotas.v1.example.com.
func eventResource(r apiserver.Resource) string { return r.Resource + "." + r.Version + "." + r.Group }

const terminateAction, resizeAction, otherAction = "Terminate", "Resize", "Update"

func (w *write) action() string {
	switch {
	case w.Before == nil:
		return "Add"
	case w.After == nil || isFinished(w.After) && !isFinished(w.Before):
		return "Delete" // The scheduler's informer reports a pod that finishes as deleted.
	case !maps.Equal(w.Before.GetLabels(), w.After.GetLabels()):
		return "Label"
	}
	switch before := w.Before.(type) {
	case *v1.Node:
		return nodeAction(before, w.After.(*v1.Node))
	case *v1.Pod:
		return podAction(before, w.After.(*v1.Pod))
	default:
		return otherAction
	}
}

func isFinished(o apiserver.Object) bool {
	pod, isPod := o.(*v1.Pod)
	return isPod && apiserver.Finished(pod)
}

func nodeAction(before, after *v1.Node) string {
	switch {
	case !equality.Semantic.DeepEqual(before.Spec, after.Spec):
		return "Taint"
	case !equality.Semantic.DeepEqual(before.Status.Allocatable, after.Status.Allocatable):
		return "Allocatable"
	default:
		return otherAction
	}
}

func podAction(before, after *v1.Pod) string {
	switch {
	case before.Spec.NodeName != after.Spec.NodeName:
		return "Add"
	case (before.DeletionTimestamp == nil) != (after.DeletionTimestamp == nil):
		return terminateAction
	case len(before.Spec.Tolerations) != len(after.Spec.Tolerations):
		return "Toleration"
	case len(before.Spec.SchedulingGates) != len(after.Spec.SchedulingGates):
		return "Ungate"
	case !equality.Semantic.DeepEqual(before.Spec.Containers[0].Resources, after.Spec.Containers[0].Resources):
		return resizeAction
	case before.Status.NominatedNodeName != "" && before.Status.NominatedNodeName != after.Status.NominatedNodeName:
		return "Nomination"
	case !maps.Equal(before.Annotations, after.Annotations):
		return "Annotation"
	default:
		return otherAction
	}
}

// isRelevant reports whether a write could affect a plugin. Most writes cannot: they are the pod conditions set after each attempt.
func (w *write) isRelevant() bool {
	_, isPod := w.Subject().(*v1.Pod)
	return !isPod || w.action() != otherAction
}

// eventsFor returns the cluster events for a write that could have woken the pod, if its plugin had registered for them.
func (w *write) eventsFor(pod *v1.Pod) (events []event) {
	switch subject := w.Subject().(type) {
	case *v1.Namespace, *v1.Node:
		return w.events
	case *v1.Pod:
		if subject.UID != pod.UID || w.Before == nil || w.After == nil {
			return w.events
		}
		// For an update of the parked pod itself, the queue derives the events in its Update method, where they are not recorded.
		for _, e := range podUpdateEvents(subject, w.Before.(*v1.Pod)) {
			events = append(events, event{e, w.Before, w.After})
		}
		return events
	}
	if len(w.events) > 0 {
		return w.events
	}
	// The scheduler handles other kinds only if some plugin has registered for them. Build the event that it would have sent.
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
