package ops

import (
	"cmp"
	"slices"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/trace"
)

// Cluster plays the API server: it makes the objects that the target is given.
type Cluster struct {
	Groups Groups
	NameOf naming

	records map[string]*record
	// inOrder holds the records by the first use of their names.
	inOrder []*record
	// assumed holds, by name, each pod that was assumed, with its node in spec.nodeName.
	assumed map[string]*v1.Pod
	created int
	cache   cache
}

// record is the last pod of one name.
type record struct {
	object *v1.Pod
	// incarnations holds each pod that has had the name, oldest first.
	incarnations      []incarnation
	exists, withdrawn bool
	// published is a node that the target wrote, and object does not show yet.
	published atomic.Pointer[string]
}

// incarnation is a pod, and the generation of its first version.
type incarnation struct {
	uid        types.UID
	generation int64
}

func newCluster(nameOf naming) *Cluster {
	return &Cluster{Groups: Groups{}, NameOf: nameOf, records: map[string]*record{}, assumed: map[string]*v1.Pod{}}
}

// Latest returns the latest version of the last pod of that name, which may be deleted. It is nil if there never was one.
func (c *Cluster) Latest(name string) *v1.Pod {
	if rec := c.records[name]; rec != nil {
		return rec.latest()
	}
	return nil
}

// Empty reports whether there is no pod to schedule, and no group.
func (c *Cluster) Empty() bool {
	for range c.Live {
		return false
	}
	return len(c.Groups) == 0
}

func (r *record) latest() *v1.Pod {
	if r.published.Load() != nil {
		pod := *r.object
		pod.Status.NominatedNodeName = *r.published.Swap(nil)
		r.object = &pod
	}
	return r.object
}

// Exists reports whether the pod of which this is a version has not been deleted.
func (c *Cluster) Exists(pod *v1.Pod) bool {
	rec := c.records[c.NameOf(pod)]
	return rec != nil && rec.exists && rec.object.UID == pod.UID
}

// Refreshed returns the latest version of a pod, unless it was deleted.
func (c *Cluster) Refreshed(pod *v1.Pod) *v1.Pod {
	if c.Exists(pod) {
		return c.Latest(c.NameOf(pod))
	}
	return pod
}

// Write takes an add or an update. For a new pod, old is a version that was never delivered.
func (c *Cluster) Write(step trace.Step) (old, pod *v1.Pod) {
	rec := c.records[step.Pod]
	if rec == nil {
		rec = &record{object: &v1.Pod{}}
		c.records[step.Pod], c.inOrder = rec, append(c.inOrder, rec)
	}
	isNew := !rec.exists
	if isNew {
		c.created++
		rec.object = newPod(step, c.created, rec.object.Generation)
		rec.exists, rec.withdrawn = true, false
		rec.published.Store(nil)
	}
	old = c.Latest(step.Pod)
	pod = old
	if step.Op == trace.Update {
		next := *old
		pod = &next
	}
	edit(pod, step)
	rec.object = pod
	c.cache.pods.Store(step.Pod, pod)
	if isNew {
		rec.incarnations = append(rec.incarnations, incarnation{pod.UID, pod.Generation})
	}
	return old, pod
}

// Delete deletes a pod, and returns its last version.
func (c *Cluster) Delete(name string) *v1.Pod {
	c.records[name].exists = false
	c.cache.pods.Delete(name)
	return c.Latest(name)
}

// Withdraw makes a pod unschedulable for good, and returns it.
func (c *Cluster) Withdraw(name string) *v1.Pod {
	c.records[name].withdrawn = true
	return c.Latest(name)
}

// Assume remembers the node that a pod is being bound to.
func (c *Cluster) Assume(pod *v1.Pod, node string) { c.assumed[c.NameOf(pod)] = withNode(pod, node) }

// Bind returns the pod that ends a binding: with its node after success, and without after an error.
func (c *Cluster) Bind(name string, failed bool) *v1.Pod {
	assumed := c.assumed[name]
	if failed {
		return withNode(c.Refreshed(assumed), "")
	}
	pod := withNode(c.Refreshed(assumed), assumed.Spec.NodeName)
	if c.Exists(pod) {
		c.records[name].object = pod
	}
	return pod
}

// Published returns the unbound pods whose status names a node.
func (c *Cluster) Published() (list []observation.Nominee) {
	for pod := range c.Live {
		if pod.Spec.NodeName == "" && pod.Status.NominatedNodeName != "" {
			list = append(list, observation.Nominee{Pod: c.NameOf(pod), Node: pod.Status.NominatedNodeName})
		}
	}
	return list
}

// publish is how the target writes a pod's status.nominatedNodeName.
func (c *Cluster) publish(pod *v1.Pod, node string) {
	if c.Exists(pod) {
		c.records[c.NameOf(pod)].published.Store(&node)
	}
}

// identify returns an object of the suite's own, with the UID of the pod that a queue returned.
func (c *Cluster) identify(returned *v1.Pod) *v1.Pod {
	if rec := c.records[c.NameOf(returned)]; rec != nil {
		for _, past := range slices.Backward(rec.incarnations) {
			// An adapter that has only a key may leave the generation out.
			if past.generation <= returned.Generation || returned.Generation == 0 {
				return rec.as(past)
			}
		}
	}
	return returned
}

// as returns the record's object, passed off as an earlier pod of its name if need be.
func (r *record) as(past incarnation) *v1.Pod {
	if past.uid == r.object.UID {
		return r.object
	}
	earlier := *r.object
	earlier.UID, earlier.Generation = past.uid, past.generation
	return &earlier
}

// Live yields the pods that are neither deleted nor withdrawn.
func (c *Cluster) Live(yield func(*v1.Pod) bool) {
	for _, rec := range c.inOrder {
		if rec.exists && !rec.withdrawn && !yield(rec.latest()) {
			return
		}
	}
}

// schedulable returns what a restarted scheduler would list, oldest first.
func (c *Cluster) schedulable() []*v1.Pod {
	return slices.SortedFunc(c.Live, func(a, b *v1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(c.NameOf(a), c.NameOf(b)))
	})
}
