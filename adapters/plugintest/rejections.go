package plugintest

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// rejection is a parked pod, and the plugins that rejected it.
type rejection struct {
	pod *v1.Pod
	// attempt is the pod's attempt count, which tells one rejection from the next. If gated is set, plugins holds the one closed gate.
	attempt int
	gated   bool
	plugins sets.Set[string]
}

// rejections returns the pods that are parked, or that a failed attempt is about to park.
func (in *instance) rejections() (all []rejection) {
	for _, pod := range in.queue.UnschedulablePods() {
		entry, ok := lookUpQueued(in.Context, in.queue, pod)
		if !ok || groupOf(pod) != "" { // A group is woken as a whole, so one member's rejection says too little.
			continue
		}
		r := rejection{pod: entry.Pod, attempt: entry.Attempts, gated: entry.GatingPlugin != ""}
		if r.gated {
			r.plugins = sets.New(entry.GatingPlugin)
		} else {
			r.plugins = entry.UnschedulablePlugins.Union(entry.PendingPlugins)
		}
		all = append(all, r)
	}
	in.attempts.locked(func() {
		for _, r := range in.attempts.failing {
			// The pod may have changed during its attempt.
			latest, err := in.profile.SharedInformerFactory().Core().V1().Pods().Lister().Pods(r.pod.Namespace).Get(r.pod.Name)
			if err == nil && latest.UID == r.pod.UID && groupOf(latest) == "" {
				r.pod = latest
				all = append(all, r)
			}
		}
	})
	return all
}
