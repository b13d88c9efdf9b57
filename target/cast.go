package target

import (
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/trace"
)

// GroupLabel is the label whose value names a pod's group.
const GroupLabel = "queueconform/group"

// Plugin is one of the cast that the suite supplies.
type Plugin struct {
	Name string
	// Gate reports whether a pod may be queued; an error means that it may not.
	// It is nil for a plugin that only rejects.
	Gate func(pod *v1.Pod) (open bool, err error)
	// Triggers are the events that the plugin registers for.
	Triggers []trace.Trigger
	// Hint reports whether an event should wake a pod that the plugin rejected;
	// an error means that it should. The cause is an object with the metadata
	// of the [Event], or the new version of the pod that changed. For
	// trace.NodeFreed it is the ObjectMeta alone of the pod that made room.
	Hint func(pod *v1.Pod, cause metav1.Object) (wake bool, err error)
	// PreHint names the only pods for which Hint could wake on a cluster event. With nil, or an
	// error, that could be any. It is nil for a plugin without one, and a queue need not call it.
	PreHint func(cause metav1.Object) (only []types.NamespacedName, err error)
}

// Profile is the plugins that serve the pods of one spec.schedulerName. They refuse those of any other.
type Profile struct {
	Name    string
	Plugins []Plugin
	Sign    func(pod *v1.Pod) string
}

// Profiles returns the default profile, which has the Plugins and the Sign of the configuration, and any other.
func (c Config) Profiles() []Profile {
	profiles := []Profile{{Name: v1.DefaultSchedulerName, Plugins: c.Plugins, Sign: c.Sign}}
	if c.SecondProfile != nil {
		profiles = append(profiles, *c.SecondProfile)
	}
	return profiles
}

// Event is something that happened in the cluster.
type Event struct {
	// Trigger is trace.NodeEvent, trace.QuotaEvent or, if the target declares PodEvents, trace.PodEvent.
	Trigger trace.Trigger
	// Object is the metadata of the object that changed. Hints read its annotations.
	Object metav1.ObjectMeta
}
