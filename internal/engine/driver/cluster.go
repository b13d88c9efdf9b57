package driver

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// cluster plays the API server: it makes the objects that the target is given.
type cluster struct {
	records map[string]*record
	groups  map[string]int32
	// assumed holds, by name, each pod that was assumed, with its node in spec.nodeName.
	assumed map[string]*v1.Pod
	created int
}

// record is the last pod of one name.
type record struct {
	object *v1.Pod
	// incarnations holds the first version of each pod that has had the name.
	incarnations      []*v1.Pod
	exists, withdrawn bool
	// published is a node that the target wrote, and object does not show yet.
	published atomic.Pointer[string]
}

func newCluster() *cluster {
	return &cluster{records: map[string]*record{}, groups: map[string]int32{}, assumed: map[string]*v1.Pod{}}
}

// latest returns the latest version of the last pod of that name, which may be deleted.
func (c *cluster) latest(name string) *v1.Pod {
	rec := c.records[name]
	if rec.published.Load() != nil {
		pod := *rec.object
		pod.Status.NominatedNodeName = *rec.published.Swap(nil)
		rec.object = &pod
	}
	return rec.object
}

// incarnation returns the suite's own first version of the pod that a queue returned.
func (c *cluster) incarnation(returned *v1.Pod) *v1.Pod {
	if rec := c.records[returned.Name]; rec != nil {
		for _, pod := range slices.Backward(rec.incarnations) {
			if pod.Generation <= returned.Generation {
				return pod
			}
		}
	}
	return returned
}

func (c *cluster) exists(name string, uid types.UID) bool {
	rec := c.records[name]
	return rec != nil && rec.exists && rec.object.UID == uid
}

// refreshed returns the latest version of a pod, unless it was deleted.
func (c *cluster) refreshed(pod *v1.Pod) *v1.Pod {
	if c.exists(pod.Name, pod.UID) {
		return c.latest(pod.Name)
	}
	return pod
}

func (c *cluster) publish(pod *v1.Pod, node string) {
	if c.exists(pod.Name, pod.UID) {
		c.records[pod.Name].published.Store(&node)
	}
}

// write takes an add or an update. For an update of an unknown pod, old is a version that was never delivered.
func (c *cluster) write(step trace.Step) (old, pod *v1.Pod) {
	rec := c.records[step.Pod]
	if rec == nil {
		rec = &record{object: &v1.Pod{}}
		c.records[step.Pod] = rec
	}
	isNew := !rec.exists
	if isNew {
		rec.object = c.newPod(step, rec.object.Generation)
		rec.exists, rec.withdrawn = true, false
		rec.published.Store(nil)
	}
	old = c.latest(step.Pod)
	pod = old
	if step.Op == trace.Update {
		next := *old
		pod = &next
	}
	edit(pod, step)
	if rec.object = pod; isNew {
		rec.incarnations = append(rec.incarnations, pod)
	}
	return old, pod
}

func (c *cluster) newPod(step trace.Step, generation int64) *v1.Pod {
	c.created++
	priority := step.Priority
	pod := &v1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace:         metav1.NamespaceDefault,
			Name:              step.Pod,
			UID:               types.UID(fmt.Sprintf("%06d-%s", c.created, step.Pod)),
			Generation:        generation,
			CreationTimestamp: metav1.Now(),
		},
		Spec: v1.PodSpec{SchedulerName: v1.DefaultSchedulerName, Priority: &priority},
	}
	if step.Group != "" {
		pod.Labels = map[string]string{target.GroupLabel: step.Group}
	}
	return pod
}

// edit makes pod the next version. It replaces maps and slices, which older versions share.
func edit(pod *v1.Pod, step trace.Step) {
	pod.Generation++
	pod.ResourceVersion = strconv.FormatInt(pod.Generation, 10)
	if step.Changes.Has(trace.Label | trace.Hold | trace.Unhold) {
		pod.Labels = maps.Clone(pod.Labels)
	}
	if step.Changes.Has(trace.Label) {
		metav1.SetMetaDataLabel(&pod.ObjectMeta, "version", pod.ResourceVersion)
	}
	if step.Changes.Has(trace.Hold) {
		metav1.SetMetaDataLabel(&pod.ObjectMeta, holdLabel, "true")
	}
	if step.Changes.Has(trace.Unhold) {
		delete(pod.Labels, holdLabel)
	}
	if step.Changes.Has(trace.Annotation) {
		pod.Annotations = map[string]string{"version": pod.ResourceVersion}
	}
	if step.Changes.Has(trace.Toleration) {
		added := v1.Toleration{Key: "taint-" + pod.ResourceVersion, Operator: v1.TolerationOpExists}
		pod.Spec.Tolerations = append(slices.Clip(pod.Spec.Tolerations), added)
	}
	if step.Changes.Has(trace.Gates) {
		pod.Spec.SchedulingGates = []v1.PodSchedulingGate{{Name: "queueconform/gate"}}
	}
	if step.Changes.Has(trace.DropGates) {
		pod.Spec.SchedulingGates = nil
	}
	if step.Changes.Has(trace.Nominated) {
		pod.Status.NominatedNodeName = step.Node
	}
}

func withNode(pod *v1.Pod, node string) *v1.Pod {
	next := *pod
	next.Spec.NodeName = node
	return &next
}

// bind returns the pod that ends a binding: with its node after success, and without after an error.
func (c *cluster) bind(step trace.Step) *v1.Pod {
	assumed := c.assumed[step.Pod]
	if step.Error {
		return withNode(c.refreshed(assumed), "")
	}
	pod := withNode(c.refreshed(assumed), assumed.Spec.NodeName)
	if c.exists(pod.Name, pod.UID) {
		c.records[pod.Name].object = pod
	}
	return pod
}

// pods returns what a restarted scheduler would list, oldest first.
func (c *cluster) pods() (pods []*v1.Pod) {
	for name, rec := range c.records {
		if rec.exists && !rec.withdrawn {
			pods = append(pods, c.latest(name))
		}
	}
	slices.SortFunc(pods, func(a, b *v1.Pod) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	return pods
}
