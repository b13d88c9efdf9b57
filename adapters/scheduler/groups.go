package scheduler

import (
	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Groups holds the calls for pod groups, whose types are in no release before 1.37.
type Groups struct {
	Resource apiserver.Resource
	New      func(target.Group) apiserver.Object
	// Follow starts the informer of groups, and passes the result of each pop to onPop. It does nothing if groups are turned off.
	Follow func(h *Harness, onPop func(popped any))
}

// groupAdapter is the adapter of a scheduler that has pod groups.
type groupAdapter struct {
	*adapter
	target.EntryGauge
}

func (a groupAdapter) AddGroup(name string, priority int32) error {
	return a.api.Create(a.minor.Groups.Resource, a.minor.Groups.New(target.Group{Name: name, Priority: priority}))
}

func (a groupAdapter) UpdateGroup(g target.Group) error {
	return a.api.Edit(a.minor.Groups.Resource, a.minor.Groups.New(g), func(before apiserver.Object) (apiserver.Object, error) {
		next := apiserver.Clone(before)
		next.SetGeneration(g.Generation)
		return next, nil
	})
}

func (a groupAdapter) DeleteGroup(name string) error {
	key := target.KeyOf(name)
	if group := a.api.Find(a.minor.Groups.Resource, key.Namespace, key.Name); group != nil {
		a.api.Remove(a.minor.Groups.Resource, group)
	}
	return nil
}

// notePop keeps the members of a group that the scheduling loop has popped.
func (in *instance) notePop(groups *kube.Groups, popped any) {
	in.members = nil
	if group := groups.Describe(kube.Queue{}, popped); group != nil {
		in.tree = group.Tree
		for _, member := range group.Members {
			in.members = append(in.members, member.Pod)
		}
	}
}

// groupAttempt returns the attempt of a turn that has stopped at its first pod, or nil if that is in no group.
func (in *instance) groupAttempt(first *v1.Pod, ended <-chan struct{}) *target.Attempt {
	if len(in.members) == 0 {
		return nil
	}
	attempt := &target.Attempt{Groups: in.tree, End: func(outcome trace.Outcome) error {
		for member := first; ; {
			in.verdicts <- in.verdictOn(member, outcome)
			select {
			case member = <-in.cycles:
			case <-ended:
				return nil
			}
		}
	}}
	for _, member := range in.members {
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
