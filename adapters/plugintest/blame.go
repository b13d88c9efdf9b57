package plugintest

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
)

// blame builds the violation for a stranded pod. It finds out why the write that ended the plugin's rejection did not wake the pod.
func (c *cluster) blame(pod *v1.Pod, ended nodeRejection) *target.Violation {
	change := cmp.Or(ended.endedBy, c.tracker.lastWrite)
	if change == noWrite {
		return &target.Violation{
			About: pod.Name, Plugin: ended.plugin, Symptom: []string{ended.plugin, "NoChange"},
			Got:     "the gate of " + ended.plugin + " opened with no change to any object, and the plugin did not activate the pod",
			Details: "No event can wake the pod. Call the handle's Activate when the gate opens.\n",
		}
	}
	v, eventName, reason := &target.Violation{About: pod.Name, Plugin: ended.plugin}, change.name(pod), ""
	what := fmt.Sprintf("%s of %s", eventName, change.Subject().GetName())
	if ended.status != nil {
		v.Details = fmt.Sprintf("%s rejected pod %s: %s\nThe rejection stopped applying after %s.\n", ended.plugin, pod.Name, ended.status.Message(), what)
	}
	events := change.eventsFor(pod)
	registered, wakes := c.askHints(ended.plugin, pod, events)
	switch {
	case wakes:
		reason = "stale"
		v.Got = fmt.Sprintf("the QueueingHint of %s returns Queue for %s, but the pod was not retried after the plugin saw that change", ended.plugin, what)
		v.Details += "If the plugin has its own informer, it may lag behind the scheduler's. Activate the pod from that informer's event handler."
	case registered:
		reason = c.skipSymptom(pod, ended, events)
		v.Got = fmt.Sprintf("the QueueingHint of %s returned QueueSkip for %s", ended.plugin, what)
		v.Details += "Make the plugin's QueueingHint for " + namesOf(events) + " return Queue for this change."
	case !slices.ContainsFunc(events, event.isSpecific):
		v.Got = fmt.Sprintf("%s stopped rejecting the pod after %s, but the scheduler sent no event for that change", ended.plugin, what)
		v.Details += "The scheduler's event handlers must send an event for this change, and the plugin must register for that event."
	default:
		v.Got = fmt.Sprintf("%s is not registered for %s", ended.plugin, what)
		v.Details += "Add " + namesOf(events) + " to the plugin's EventsToRegister."
	}
	v.Symptom, v.Details = []string{ended.plugin, eventName, reason}, v.Details+"\n"
	return v
}

// isSpecific is false for the generic pod Update event, which the scheduler sends when it has no event for the field that changed.
func (e event) isSpecific() bool {
	_, isPod := e.after.(*v1.Pod)
	return !isPod || e.ActionType != fwk.Update
}

func namesOf(events []event) string {
	var labels []string
	for _, e := range events {
		labels = append(labels, fmt.Sprintf("%s/%s", path.Base(string(e.Resource)), e.ActionType))
	}
	return strings.Join(slices.Compact(labels), " or ")
}

// askHints reports whether a plugin is registered for any of the events, and whether its hints would wake the pod.
func (c *cluster) askHints(plugin string, pod *v1.Pod, events []event) (registered, wakes bool) {
	for _, extension := range c.profile.EnqueueExtensions() {
		if extension.Name() != plugin {
			continue
		}
		registrations, _ := extension.EventsToRegister(c.Context) // An error here would have kept the scheduler from starting.
		for _, r := range registrations {
			for _, e := range events {
				if !framework.MatchClusterEvents(r.Event, e.ClusterEvent) {
					continue
				}
				if r.QueueingHintFn == nil {
					return true, true
				}
				answer, err := r.QueueingHintFn(klog.FromContext(c.Context), pod, e.before, e.after)
				registered, wakes = true, wakes || answer == fwk.Queue || err != nil
			}
		}
	}
	return registered, wakes
}

// skipSymptom returns the last part of a finding's id, which tells apart different bugs in one hint. It is "namespace-selector" if the
// hint returns Queue once the pods' affinity terms select all namespaces. Otherwise it summarizes the plugin's rejection message.
func (c *cluster) skipSymptom(pod *v1.Pod, ended nodeRejection, events []event) string {
	var widened []event
	for _, e := range events {
		widened = append(widened, event{e.ClusterEvent, inEveryNamespace(e.before), inEveryNamespace(e.after)})
	}
	if _, wakes := c.askHints(ended.plugin, inEveryNamespace(pod).(*v1.Pod), widened); wakes {
		return "namespace-selector"
	}
	if ended.status == nil || len(ended.status.Reasons()) == 0 {
		return ""
	}
	return gist(ended.status.Reasons()[0])
}

func inEveryNamespace(o any) any {
	pod, ok := o.(*v1.Pod)
	if !ok {
		return o
	}
	pod = apiserver.Clone(pod)
	for _, term := range termsOf(pod) {
		if term.NamespaceSelector != nil {
			term.NamespaceSelector = &metav1.LabelSelector{}
		}
	}
	return pod
}

var (
	lowerCaseWord = regexp.MustCompile(`^[a-z][a-z-]+$`)
	stopWords     = strings.Fields("an and default did had has have in is match of on other satisfy the to")
)

// gist shortens a rejection message to a few words for a finding's id. It drops names and numbers, which differ between traces.
func gist(reason string) string {
	const mostWords = 5
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(reason)), func(word string) bool {
		return !lowerCaseWord.MatchString(word) || slices.Contains(stopWords, word)
	})
	return strings.Join(words[:min(len(words), mostWords)], "-")
}
