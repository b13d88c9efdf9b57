package execute

import (
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/target"
)

// stale returns the pods of which the queue lists, or a pop has returned, an older version than the cluster has. The watch must not lag.
func (e *Executor) stale(pop *observation.Pop) (pods []observation.Stale) {
	note := func(name string, held int64, popped bool) {
		for pod := range e.caller.Cluster.Live {
			if pod.Name == name && 0 < held && held < pod.Generation {
				pods = append(pods, observation.Stale{Pod: name, Held: held, Latest: pod.Generation, Popped: popped})
			}
		}
	}
	if q, lists := e.caller.Queue.(target.Lister); lists {
		e.threads.guard(func() {
			for _, m := range q.List() {
				if m.Place.Queued() {
					note(m.Name, m.Generation, false)
				}
			}
		})
	}
	if pop != nil {
		for _, v := range pop.Versions {
			note(v.Name, v.Generation, true)
		}
	}
	return pods
}
