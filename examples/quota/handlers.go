package quota

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/cache"
)

// These handlers wake pods themselves. A hint would run in one of the scheduler's handlers, which may see a change before the
// plugin does. The pod would then be tried too early, be rejected again, and stay parked.

func (p *plugin) podAdded(o any) {
	if pod := o.(*v1.Pod); pod.Spec.NodeName != "" {
		p.wake(p.ledger.bind(pod))
	}
}

func (p *plugin) podUpdated(before, after any) {
	// After a relist, a pod that was deleted and created again arrives as an update.
	if before.(*v1.Pod).UID != after.(*v1.Pod).UID {
		p.podDeleted(before)
	}
	p.podAdded(after)
}

// podDeleted is also called for a pod that has finished, because the scheduler's informer leaves finished pods out.
func (p *plugin) podDeleted(o any) {
	if tombstone, ok := o.(cache.DeletedFinalStateUnknown); ok {
		o = tombstone.Obj
	}
	p.wake(p.ledger.remove(o.(*v1.Pod)))
}

func (p *plugin) quotaChanged(quota any) { p.wake(quota.(*unstructured.Unstructured).GetName()) }

// wake activates the pending pods of a team. It does nothing for the team "".
func (p *plugin) wake(team string) {
	members, _ := p.pods.List(labels.SelectorFromSet(labels.Set{TeamLabel: team})) // Listing from the informer's cache cannot fail.
	pending := map[string]*v1.Pod{}
	for _, pod := range members {
		if pod.Spec.NodeName == "" {
			pending[string(pod.UID)] = pod
		}
	}
	if len(pending) > 0 {
		p.handle.Activate(p.logger, pending)
	}
}
