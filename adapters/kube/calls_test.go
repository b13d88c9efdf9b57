//go:build !kube134 && !kube135 && !kube136 && !scheduler && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

const ownPod = fwk.TargetPod

// The failure handler works on a copy of the pod's record, and is done with it once it is queued.
const sharesRecord = false

func (a *adapter) requeueAndNominate(info *framework.QueuedPodInfo, nominating *nominatingInfo) error {
	nominee := info.PodInfo
	err := a.requeue(info)
	a.queue.AddNominatedPod(a.logger, nominee, nominating)
	return err
}

func (a *adapter) delete(pod *v1.Pod) { a.queue.Delete(a.logger, pod) }

func (a *adapter) Pop() (*target.Attempt, error) {
	switch entity, err := a.queue.Pop(a.logger); popped := entity.(type) {
	case *framework.QueuedPodInfo:
		return a.attempt(popped), err
	case *framework.QueuedPodGroupInfo:
		return a.groupAttempt(popped), err
	default:
		return nil, err
	}
}

var groupCodes = [...]fwk.Code{trace.Succeeded: fwk.Success, trace.Rejected: fwk.Unschedulable, trace.Errored: fwk.Error}

func (a *adapter) groupAttempt(group *framework.QueuedPodGroupInfo) *target.Attempt {
	attempt := &target.Attempt{End: func(outcome trace.Outcome) error {
		return a.queue.AddAttemptedPodGroupIfNeeded(a.logger, group, a.queue.SchedulingCycle(), fwk.NewStatus(groupCodes[outcome]))
	}}
	for _, member := range membersOf(group) {
		attempt.Members = append(attempt.Members, a.attempt(member))
	}
	attempt.Groups = treeOf(group.PodGroupInfo)
	return attempt
}

func (a *adapter) AddGroup(name string, priority int32) error {
	return a.AddNested(target.Group{Name: name, Priority: priority})
}

func (a *adapter) DeleteGroup(name string) error { return a.DeleteNested(target.Group{Name: name}) }

func hintFunction(plugin string, r fwk.ClusterEventWithHint) *queue.QueueingHintFunction {
	return &queue.QueueingHintFunction{PluginName: plugin, QueueingHintFn: r.QueueingHintFn, PreQueueingHintFn: r.PreQueueingHintFn}
}
