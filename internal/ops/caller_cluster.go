package ops

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Cluster fakes the API server. It creates and stores the pods and groups that are passed to the target.
type Cluster struct {
	groups groupStore
	nameOf naming

	byName map[string]*storedPod
	// inOrder holds the elements of byName, in the order in which the names were first used.
	inOrder []*storedPod
	// assumed maps the name of each pod that was assumed to a copy of the pod with spec.nodeName set.
	assumed map[string]*v1.Pod
	// handedBack lists the deleted pods that were passed to Fail, because of the trait FailsDeleted.
	handedBack []*v1.Pod
	created    int
	cache      cache
}

// storedPod is the most recent pod that has had a given name. The pod may have been deleted.
type storedPod struct {
	object *v1.Pod
	// incarnations holds each pod that has had the name, oldest first.
	incarnations      []incarnation
	exists, withdrawn bool
	// published is a status.nominatedNodeName that the target has written, and that latest has not yet copied into object.
	published atomic.Pointer[string]
}

// incarnation identifies one of the pods that have had a name, by its UID and the generation of its first version.
type incarnation struct {
	uid        types.UID
	generation int64
}

func newCluster(nameOf naming) *Cluster {
	return &Cluster{groups: groupStore{}, nameOf: nameOf, byName: map[string]*storedPod{}, assumed: map[string]*v1.Pod{}}
}

// Latest returns the latest version of the named pod, even if the pod was deleted. It returns nil if the name was never used.
func (c *Cluster) Latest(name string) *v1.Pod {
	if stored := c.byName[name]; stored != nil {
		return stored.latest()
	}
	return nil
}

// Empty reports whether there is no pod to schedule, and no group.
func (c *Cluster) Empty() bool {
	for range c.Live {
		return false
	}
	return len(c.groups) == 0
}

func (r *storedPod) latest() *v1.Pod {
	if r.published.Load() != nil {
		pod := *r.object
		pod.Status.NominatedNodeName = *r.published.Swap(nil)
		r.object = &pod
	}
	return r.object
}

// exists reports whether a pod still exists. A newer pod with the same name does not count.
func (c *Cluster) exists(pod *v1.Pod) bool {
	stored := c.byName[c.nameOf(pod)]
	return stored != nil && stored.exists && stored.object.UID == pod.UID
}

// MayHoldDeleted reports whether a deleted pod has been handed back to the queue.
func (c *Cluster) MayHoldDeleted() bool { return len(c.handedBack) > 0 }

// WasHandedBack reports whether an entry of a listing is a deleted pod that was handed back to the queue.
func (c *Cluster) WasHandedBack(m target.Member) bool {
	return slices.ContainsFunc(c.handedBack, func(pod *v1.Pod) bool {
		if c.nameOf(pod) != m.Name {
			return false
		}
		// The entry is the latest pod of its name, unless its generation is too old for that.
		stored := c.byName[m.Name]
		return !stored.exists || 0 < m.Generation && m.Generation < stored.incarnations[len(stored.incarnations)-1].generation
	})
}

// refreshed returns the latest version of a pod or, if the pod was deleted, the version that it was given.
func (c *Cluster) refreshed(pod *v1.Pod) *v1.Pod {
	if c.exists(pod) {
		return c.Latest(c.nameOf(pod))
	}
	return pod
}

// write applies an add or an update. If an update creates the pod, old is a version that the queue has never seen.
func (c *Cluster) write(step trace.Step) (old, pod *v1.Pod) {
	stored := c.byName[step.Pod]
	var generation int64
	if stored != nil {
		generation = stored.object.Generation
	} else {
		stored = &storedPod{}
		c.byName[step.Pod], c.inOrder = stored, append(c.inOrder, stored)
	}
	isNew := !stored.exists
	if isNew {
		c.created++
		stored.object = newPod(step, c.created, generation)
		stored.exists, stored.withdrawn = true, false
		stored.published.Store(nil)
	}
	old = c.Latest(step.Pod)
	pod = old
	if step.Op == trace.Update {
		next := *old
		pod = &next
	}
	edit(pod, step)
	stored.object = pod
	c.cache.pods.Store(step.Pod, pod)
	if isNew {
		stored.incarnations = append(stored.incarnations, incarnation{pod.UID, pod.Generation})
	}
	return old, pod
}

// delete deletes a pod, and returns its last version.
func (c *Cluster) delete(name string) *v1.Pod {
	c.byName[name].exists = false
	c.cache.pods.Delete(name)
	return c.Latest(name)
}

// withdraw notes that a pod still exists but must not be scheduled, and returns the pod.
func (c *Cluster) withdraw(name string) *v1.Pod {
	c.byName[name].withdrawn = true
	return c.Latest(name)
}

// assume remembers the node that a pod is being bound to.
func (c *Cluster) assume(pod *v1.Pod, node string) { c.assumed[c.nameOf(pod)] = withNode(pod, node) }

// bind ends a pod's binding and returns the pod, which has spec.nodeName set only if the binding succeeded.
func (c *Cluster) bind(name string, failed bool) *v1.Pod {
	assumed := c.assumed[name]
	if failed {
		return withNode(c.refreshed(assumed), "")
	}
	pod := withNode(c.refreshed(assumed), assumed.Spec.NodeName)
	if c.exists(pod) {
		c.byName[name].object = pod
	}
	return pod
}

// Published returns the unbound pods that have a status.nominatedNodeName.
func (c *Cluster) Published() (list []observation.Nominee) {
	for pod := range c.Live {
		if pod.Spec.NodeName == "" && pod.Status.NominatedNodeName != "" {
			list = append(list, observation.Nominee{Pod: c.nameOf(pod), Node: pod.Status.NominatedNodeName})
		}
	}
	return list
}

// publish implements Config.Publish, through which the target writes a pod's status.nominatedNodeName.
func (c *Cluster) publish(pod *v1.Pod, node string) {
	if c.exists(pod) {
		c.byName[c.nameOf(pod)].published.Store(&node)
	}
}

// identify returns the cluster's object for a popped pod. The generation tells apart pods that have had the same name.
func (c *Cluster) identify(returned *v1.Pod) *v1.Pod {
	if stored := c.byName[c.nameOf(returned)]; stored != nil {
		for _, past := range slices.Backward(stored.incarnations) {
			// An adapter that has only a key may leave the generation out.
			if past.generation <= returned.Generation || returned.Generation == 0 {
				return stored.as(past)
			}
		}
	}
	return returned
}

// as returns the stored object or, for an earlier pod of the same name, a copy with that pod's UID and generation.
func (r *storedPod) as(past incarnation) *v1.Pod {
	if past.uid == r.object.UID {
		return r.object
	}
	earlier := *r.object
	earlier.UID, earlier.Generation = past.uid, past.generation
	return &earlier
}

// Live yields the pods that are neither deleted nor withdrawn.
func (c *Cluster) Live(yield func(*v1.Pod) bool) {
	for _, stored := range c.inOrder {
		if stored.exists && !stored.withdrawn && !yield(stored.latest()) {
			return
		}
	}
}

// schedulable returns what a restarted scheduler would list, oldest first.
func (c *Cluster) schedulable() []*v1.Pod {
	return slices.SortedFunc(c.Live, func(a, b *v1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(c.nameOf(a), c.nameOf(b)))
	})
}

// cache fakes an informer's cache: it holds the latest version of each existing pod, and any goroutine may read it.
// It has no mutex, because a mutex would synchronize the target's goroutines and hide their data races.
type cache struct{ pods sync.Map }

func (c *cache) lookup(name string) *v1.Pod {
	found, _ := c.pods.Load(name)
	pod, _ := found.(*v1.Pod)
	return pod
}

// list returns the pods, oldest first.
func (c *cache) list() (pods []*v1.Pod) {
	for _, pod := range c.pods.Range {
		pods = append(pods, pod.(*v1.Pod))
	}
	slices.SortFunc(pods, func(a, b *v1.Pod) int { return cmp.Compare(a.UID, b.UID) })
	return pods
}
