//go:build !kube134 && !kube135 && !kube136

package conformance

import (
	v1 "k8s.io/api/core/v1"
	scheduling "k8s.io/api/scheduling/v1beta1"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/informers"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/features"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var groupResource = scheduling.SchemeGroupVersion.WithResource("podgroups")

func basicGroup(g target.Group) *scheduling.PodGroup {
	group := podGroup(g)
	group.Spec.SchedulingPolicy.Basic = &scheduling.BasicSchedulingPolicy{}
	return group
}

func (a *adapter) AddGroup(name string, priority int32) error {
	return a.api.create(groupResource, basicGroup(target.Group{Name: name, Priority: priority}))
}

func (a *adapter) UpdateGroup(g target.Group) error {
	return a.api.edit(groupResource, podGroup(g), func(before object) (object, error) {
		next := clone(before)
		next.SetGeneration(g.Generation)
		return next, nil
	})
}

func (a *adapter) DeleteGroup(name string) error {
	key := target.KeyOf(name)
	if group := a.api.find(groupResource, key.Namespace, key.Name); group != nil {
		a.api.remove(groupResource, group)
	}
	return nil
}

// groups holds what the last turn of the scheduling loop has popped, if it popped a group.
type groups struct {
	members []*v1.Pod
	tree    []target.Group
}

// followGroups starts the informer of groups, and has each pop note its members.
func (in *instance) followGroups(factory informers.SharedInformerFactory) {
	if !feature.DefaultFeatureGate.Enabled(features.GenericWorkload) {
		return
	}
	pop := in.scheduler.NextEntity
	in.scheduler.NextEntity = func(logger klog.Logger) (framework.QueuedEntityInfo, error) {
		entity, err := pop(logger)
		in.groups.members = nil
		if group, ok := entity.(*framework.QueuedPodGroupInfo); ok {
			in.groups.tree = treeOf(group.PodGroupInfo)
			for _, member := range membersOf(group) {
				in.groups.members = append(in.groups.members, member.Pod)
			}
		}
		return entity, err
	}
	go factory.Scheduling().V1beta1().PodGroups().Informer().RunWithContext(in.ctx)
}

// groupAttempt returns the attempt of a turn that has stopped at its first pod, or nil if that is in no group.
func (in *instance) groupAttempt(first *v1.Pod, ended <-chan struct{}) *target.Attempt {
	if len(in.groups.members) == 0 {
		return nil
	}
	attempt := &target.Attempt{Groups: in.groups.tree, End: func(outcome trace.Outcome) error {
		for member := first; ; {
			in.verdicts <- in.verdictOn(member, outcome)
			select {
			case member = <-in.cycles:
			case <-ended:
				return nil
			}
		}
	}}
	for _, member := range in.groups.members {
		attempt.Members = append(attempt.Members, &target.Attempt{Pod: member})
	}
	return attempt
}

func (in *instance) verdictOn(member *v1.Pod, outcome trace.Outcome) verdict {
	latest, exists, _ := in.pods.GetStore().Get(member) // A pod has a key.
	switch {
	case outcome == trace.Errored:
		return verdict{}
	case outcome == trace.Rejected:
		return verdict{Failure: target.Failure{Plugins: []string{trace.FitPlugin.String()}}}
	case !exists || latest.(*v1.Pod).UID != member.UID:
		return verdict{node: elsewhere} // No step could end the binding of a pod that is gone.
	default:
		return verdict{node: trace.GroupNode}
	}
}
