package scheduler

import (
	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Groups wraps the PodGroup API, whose Go types this package cannot import because older releases than 1.37 lack them.
type Groups struct {
	Resource apiserver.Resource
	New      func(target.Group) apiserver.Object
	// Start starts the PodGroup informer, and makes every pop call onPop with its result. It does nothing if GenericWorkload is off.
	Start func(h *Harness, onPop func(popped any))
}

// groupAdapter adds pod groups to the adapter, for Kubernetes 1.37 and later.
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

// notePop records the members of the group that the scheduling loop has just popped. A single pod has no members.
func (in *instance) notePop(groups *kube.Groups, popped any) {
	in.members = nil
	if group := groups.Describe(kube.Queue{}, popped); group != nil {
		in.tree = group.Tree
		for _, member := range group.Members {
			in.members = append(in.members, member.Pod)
		}
	}
}

// groupAttempt returns the attempt of the group that was just popped, or nil if a single pod was popped.
// first is the member that is waiting at PreFilter, and ended is closed when ScheduleOne returns.
func (in *instance) groupAttempt(first *v1.Pod, ended <-chan struct{}) *target.Attempt {
	if len(in.members) == 0 {
		return nil
	}
	attempt := &target.Attempt{Groups: in.tree, End: func(outcome trace.Outcome) error {
		for member := first; ; {
			in.decisions <- in.decisionFor(member, outcome)
			select {
			case member = <-in.paused:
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

func (in *instance) decisionFor(member *v1.Pod, outcome trace.Outcome) decision {
	latest, exists, _ := in.pods.GetStore().Get(member) // The key function cannot fail for a pod.
	switch {
	case outcome == trace.Errored:
		return decision{}
	case outcome == trace.Rejected:
		return decision{Failure: target.Failure{Plugins: []string{trace.FitPlugin.String()}}}
	case !exists || latest.(*v1.Pod).UID != member.UID:
		return decision{node: spareNode} // No bind step can name a deleted pod, so its binding must not wait for one.
	default:
		return decision{node: trace.GroupNode}
	}
}
