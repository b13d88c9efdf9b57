package target

import (
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/trace"
)

// GroupLabel is the pod label whose value names the pod's group. See [Grouper].
const GroupLabel = "queueconform/group"

// Plugin is one of the fake plugins that the suite gives a queue in [Config.Plugins]. The trace decides their answers.
type Plugin struct {
	// Name is the name that [Failure.Plugins], [Member.Gate] and the metrics use for the plugin.
	Name string
	// Gate is the plugin's PreEnqueue check, or nil if it has none. It reports whether the pod may be queued.
	// An error counts as closed.
	Gate func(pod *v1.Pod) (open bool, err error)
	// Triggers lists the events that the plugin registers for, as EventsToRegister does.
	Triggers []trace.Trigger
	// Hint is the QueueingHint function for all of Triggers. It reports whether an event should wake a pod that the plugin rejected.
	// An error counts as true.
	//
	// For a cluster event, cause is any object with the metadata in [Event.Object]. For an update of the pod itself, it is the new
	// version. For trace.NodeFreed, it is only the ObjectMeta of the pod that freed the node.
	Hint func(pod *v1.Pod, cause metav1.Object) (wake bool, err error)
	// PreHint is the plugin's pre-queueing hint, or nil if it has none. It returns the only pods that Hint could wake on a cluster
	// event. A nil result or an error means any pod. A queue does not have to call it.
	PreHint func(cause metav1.Object) (only []types.NamespacedName, err error)
}

// Profile holds the fake plugins of one scheduler profile. They refuse the pods of any other profile, so that a mix-up shows.
type Profile struct {
	// Name is the spec.schedulerName of the profile's pods.
	Name string
	// Plugins and Sign are like [Config.Plugins] and [Config.Sign], for this profile.
	Plugins []Plugin
	Sign    func(pod *v1.Pod) string
}

// Profiles returns the default profile, made of c.Plugins and c.Sign, followed by c.SecondProfile if that is set.
func (c Config) Profiles() []Profile {
	profiles := []Profile{{Name: v1.DefaultSchedulerName, Plugins: c.Plugins, Sign: c.Sign}}
	if c.SecondProfile != nil {
		profiles = append(profiles, *c.SecondProfile)
	}
	return profiles
}

// Event is a cluster event, for [Notifier].
type Event struct {
	// Trigger is trace.NodeEvent, trace.QuotaEvent or, if the target declares the trait PodEvents, trace.PodEvent.
	Trigger trace.Trigger
	// Object is the metadata of the object that changed. It must reach [Plugin.Hint], which reads its annotations.
	Object metav1.ObjectMeta
}
