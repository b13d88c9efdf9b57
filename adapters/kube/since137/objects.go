package since137

import (
	v1 "k8s.io/api/core/v1"
	scheduling "k8s.io/api/scheduling/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/target"
)

func member(pod *v1.Pod) *v1.Pod {
	group := pod.Labels[target.GroupLabel]
	if group == "" {
		return pod
	}
	member := *pod
	member.Spec.SchedulingGroup = &v1.PodSchedulingGroup{PodGroupName: &group}
	return &member
}

// PodGroup returns the PodGroup object for a group that is not composite.
func PodGroup(g target.Group) *scheduling.PodGroup {
	return &scheduling.PodGroup{
		ObjectMeta: MetaOf(g),
		Spec:       scheduling.PodGroupSpec{Priority: &g.Priority, ParentCompositePodGroupName: ParentOf(g)},
	}
}

// MetaOf returns the metadata of a group's API object.
func MetaOf(g target.Group) metav1.ObjectMeta {
	key := target.KeyOf(g.Name)
	return metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name, Generation: g.Generation}
}

// ParentOf returns the name of a group's parent, or nil.
func ParentOf(g target.Group) *string {
	if g.Parent == "" {
		return nil
	}
	return ptr.To(target.KeyOf(g.Parent).Name)
}

// GroupOf converts a PodGroup or CompositePodGroup object to the suite's [target.Group].
func GroupOf(object metav1.Object, composite bool, parent *string, priority *int32) target.Group {
	g := target.Group{Name: target.NameOf(object), Composite: composite, Priority: ptr.Deref(priority, 0), Generation: object.GetGeneration()}
	if parent != nil {
		g.Parent = target.NameOf(&metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: *parent})
	}
	return g
}
