// Package since137 holds the code for pod groups that the queue adapters for Kubernetes 1.37 and later share.
package since137

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	basemetrics "k8s.io/component-base/metrics"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Calls wraps the parts of the pod group API that differ between 1.37 and later releases.
type Calls struct {
	Add, Update, Delete func(kube.Queue, target.Group)
	Find                func(q kube.Queue, namespace, name string) (*framework.QueuedPodGroupInfo, bool)
	Members             func(*framework.QueuedPodGroupInfo) []*framework.QueuedPodInfo
	Tree                func(*framework.PodGroupInfo) []target.Group
	// EntryGauges returns the active, backoff, unschedulable and gated gauges for one kind of entry, such as "podgroup".
	EntryGauges func(kind string) [4]basemetrics.GaugeMetric
}

// Groups returns the value for [kube.Minor.Groups]. It combines c with the code that is the same in every release from 1.37.
func (c Calls) Groups() *kube.Groups {
	return &kube.Groups{
		Add: c.Add, Update: c.Update, Delete: c.Delete,
		Member: member, Describe: c.describe, IsGated: c.isGated, EntryGauges: c.entryGauges, AddPreHint: addPreHint,
		Waiting: func(q kube.Queue) (incomplete, pending []*v1.Pod) {
			return q.IncompletePodGroupPodsPods(), q.PendingPodGroupPods()
		},
		PoolGauges: func() map[trace.Place]basemetrics.GaugeMetric {
			return map[trace.Place]basemetrics.GaugeMetric{trace.Incomplete: metrics.IncompletePodGroupPods(), trace.Pending: metrics.PendingPodGroupPods()}
		},
		IncomingEntries: func() *basemetrics.CounterVec { return metrics.SchedulerQueueIncomingEntities },
		CopyPreHint: func(from fwk.ClusterEventWithHint, to *queue.QueueingHintFunction) {
			to.PreQueueingHintFn = from.PreQueueingHintFn
		},
	}
}

func (c Calls) describe(q kube.Queue, popped any) *kube.PoppedGroup {
	group, ok := popped.(*framework.QueuedPodGroupInfo)
	if !ok {
		return nil
	}
	return &kube.PoppedGroup{Members: c.Members(group), Tree: c.Tree(group.PodGroupInfo), End: func(status *fwk.Status) error {
		return q.AddAttemptedPodGroupIfNeeded(q.Logger, group, q.SchedulingCycle(), status)
	}}
}

func (c Calls) isGated(q kube.Queue, pod *v1.Pod) (gated, ok bool) {
	if pod.Spec.SchedulingGroup == nil {
		return false, false
	}
	// The queue cannot look up a composite group's entry, so we assume that it is gated. If it is not, only the gauges show that.
	entry, found := c.Find(q, pod.Namespace, *pod.Spec.SchedulingGroup.PodGroupName)
	return !found || entry.Gated(), true
}

func (c Calls) entryGauges() map[trace.Place][]basemetrics.GaugeMetric {
	byPool := map[trace.Place][]basemetrics.GaugeMetric{}
	for _, kind := range []string{"pod", "podgroup", "compositepodgroup"} {
		gauges := c.EntryGauges(kind)
		for i, pool := range []trace.Place{trace.Active, trace.Backoff, trace.Unschedulable, trace.Gated} {
			byPool[pool] = append(byPool[pool], gauges[i])
		}
	}
	return byPool
}

func addPreHint(p target.Plugin, r *fwk.ClusterEventWithHint) {
	r.PreQueueingHintFn = func(_ klog.Logger, _, changed any) (fwk.PreQueueingHintResult, error) {
		cause, err := meta.Accessor(changed)
		if err != nil {
			return fwk.PreQueueingHintResult{}, err
		}
		only, err := p.PreHint(cause)
		return fwk.PreQueueingHintResult{AllPods: only == nil, Pods: only}, err
	}
}
