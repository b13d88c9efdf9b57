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

// blame says why the write that ended an objection did not wake a pod.
func (c *cluster) blame(pod *v1.Pod, o objection) *target.Violation {
	change := cmp.Or(o.endedBy, c.oracle.last)
	s, eventName, reason := &target.Violation{About: pod.Name, Plugin: o.plugin}, change.name(pod), ""
	what := fmt.Sprintf("%s of %s", eventName, change.Subject().GetName())
	if o.status != nil {
		s.Details = fmt.Sprintf("%s refused %s: %s\nThat ended with %s.\n", o.plugin, pod.Name, o.status.Message(), what)
	}
	events := change.eventsFor(pod)
	registered, wakes := c.hint(o.plugin, pod, events)
	switch {
	case wakes:
		reason = "stale"
		s.Got = fmt.Sprintf("the hint of %s answers Queue to %s, but the pod was not tried once the plugin had seen it", o.plugin, what)
		s.Details += "If the plugin has a cache of its own, activate the pod from that cache's handler."
	case registered:
		reason = c.reasonToSkip(pod, o, events)
		s.Got = fmt.Sprintf("the hint of %s answered Skip to %s", o.plugin, what)
		s.Details += "Make the hint for " + labelsOf(events) + " answer Queue to this change."
	case !slices.ContainsFunc(events, event.specific):
		s.Got = fmt.Sprintf("%s depends on %s, and no event was sent for that", o.plugin, what)
		s.Details += "The scheduler's event handlers must tell of this change, and the plugin register for it."
	default:
		s.Got = fmt.Sprintf("%s is not registered for %s", o.plugin, what)
		s.Details += "Add " + labelsOf(events) + " to its EventsToRegister."
	}
	s.Symptom, s.Details = []string{o.plugin, eventName, reason}, s.Details+"\n"
	return s
}

// specific is false of the event that the scheduler sends for a change to a pod that it has no event for.
func (e event) specific() bool {
	_, isPod := e.after.(*v1.Pod)
	return !isPod || e.ActionType != fwk.Update
}

func labelsOf(events []event) string {
	var labels []string
	for _, e := range events {
		labels = append(labels, fmt.Sprintf("%s/%s", path.Base(string(e.Resource)), e.ActionType))
	}
	return strings.Join(slices.Compact(labels), " or ")
}

// hint asks a plugin about some events, as the queue does.
func (c *cluster) hint(plugin string, pod *v1.Pod, events []event) (registered, wakes bool) {
	for _, extension := range c.profile.EnqueueExtensions() {
		if extension.Name() != plugin {
			continue
		}
		registrations, _ := extension.EventsToRegister(c.Context) // The scheduler would not have started with an error.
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

// reasonToSkip tells apart the faults of one hint: by what the plugin objected to or, if
// the hint is right about pods that select every namespace, by their namespace selector.
func (c *cluster) reasonToSkip(pod *v1.Pod, o objection, events []event) string {
	var widened []event
	for _, e := range events {
		widened = append(widened, event{e.ClusterEvent, inEveryNamespace(e.before), inEveryNamespace(e.after)})
	}
	if _, wakes := c.hint(o.plugin, inEveryNamespace(pod).(*v1.Pod), widened); wakes {
		return "namespace-selector"
	}
	if o.status == nil || len(o.status.Reasons()) == 0 {
		return ""
	}
	return gist(o.status.Reasons()[0])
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
	plainWord = regexp.MustCompile(`^[a-z][a-z-]+$`)
	fillers   = strings.Fields("an and default did had has have in is match of on other satisfy the to")
)

// gist returns the first words of a reason, without the names and numbers that differ from trace to trace.
func gist(reason string) string {
	const mostWords = 5
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(reason)), func(word string) bool {
		return !plainWord.MatchString(word) || slices.Contains(fillers, word)
	})
	return strings.Join(words[:min(len(words), mostWords)], "-")
}
