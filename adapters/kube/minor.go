package kube

import (
	"context"

	v1 "k8s.io/api/core/v1"
	basemetrics "k8s.io/component-base/metrics"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Queue is a scheduling queue, and the logger to pass to its methods.
type Queue struct {
	queue.SchedulingQueue
	Logger klog.Logger
}

// Context returns a context that carries the logger, for the queue's methods that take a context instead.
func (q Queue) Context() context.Context { return klog.NewContext(context.Background(), q.Logger) }

// Minor wraps the queue's methods whose signatures differ between minor releases of Kubernetes. Packages such as kube/v137 fill it in.
type Minor struct {
	Add      func(Queue, *v1.Pod)
	Update   func(q Queue, old, pod *v1.Pod)
	Delete   func(Queue, *v1.Pod)
	Requeue  func(Queue, *framework.QueuedPodInfo) error
	Nominate func(Queue, fwk.PodInfo, target.Nomination)
	Find     func(Queue, *v1.Pod) (*framework.QueuedPodInfo, bool)
	Nominees func(q Queue, node string) []fwk.PodInfo
	// PreCheck converts a non-nil predicate on pods to this release's PreEnqueueCheck type.
	PreCheck     func(func(*v1.Pod) bool) queue.PreEnqueueCheck
	WithRecorder func(*metrics.MetricAsyncRecorder) queue.Option
	// TargetPodResource is the event resource that a plugin registers for to hear of updates to the rejected pod itself.
	TargetPodResource fwk.EventResource
	// RequeuesPoppedInfo says that this release's failure handler requeues the popped QueuedPodInfo without copying it, and then reads it.
	RequeuesPoppedInfo bool

	// Signatures is nil before 1.36, and Groups is nil before 1.37.
	Signatures *Signatures
	Groups     *Groups
}

// Signatures gives access to two fields that QueuedPodInfo gained in 1.36: PodSignature and WasFlushedFromUnschedulable.
type Signatures struct {
	// WithSigners returns the option that makes the queue sign pods, or nil if the feature gate OpportunisticBatching is off.
	WithSigners func([]target.Profile) queue.Option
	Read        func(*framework.QueuedPodInfo) (signature string, flushed bool)
}

// Groups wraps the API for pod groups and for pre-queueing hints, both of which the adapter uses from 1.37.
type Groups struct {
	Add, Update, Delete func(Queue, target.Group)
	// Member copies a pod's [target.GroupLabel] to spec.schedulingGroup, a field that the suite's version of k8s.io/api lacks.
	Member func(*v1.Pod) *v1.Pod
	// Describe converts the result of Pop, or returns nil if the result is not a group. Older releases lack the type of popped.
	Describe func(q Queue, popped any) *PoppedGroup
	// IsGated reports whether a parked pod's group is gated. ok is false if the pod is in no group.
	IsGated func(Queue, *v1.Pod) (gated, ok bool)
	// Waiting lists the members in the incomplete pool and in the pending pool.
	Waiting func(Queue) (incomplete, pending []*v1.Pod)

	// PoolGauges returns the pod gauges of the incomplete and pending pools. EntryGauges returns the entry gauges of the other pools.
	PoolGauges      func() map[trace.Place]basemetrics.GaugeMetric
	EntryGauges     func() map[trace.Place][]basemetrics.GaugeMetric
	IncomingEntries func() *basemetrics.CounterVec

	AddPreHint  func(target.Plugin, *fwk.ClusterEventWithHint)
	CopyPreHint func(from fwk.ClusterEventWithHint, to *queue.QueueingHintFunction)
}

// PoppedGroup is a pod group that Pop has returned. Tree lists the group and the groups below it, and End ends its attempt.
type PoppedGroup struct {
	Members []*framework.QueuedPodInfo
	Tree    []target.Group
	End     func(*fwk.Status) error
}

// Native converts a pod from the suite to the form that this release expects. From 1.37, a member names its group in its spec.
func (m *Minor) Native(pod *v1.Pod) *v1.Pod {
	if m.Groups == nil {
		return pod
	}
	return m.Groups.Member(pod)
}

// NominatingInfoOrNil returns &override, or nil if the nomination asks for the pod's status.nominatedNodeName.
// AddNominatedPod reads that field when it is given a nil NominatingInfo.
func NominatingInfoOrNil[Info any](n target.Nomination, override Info) *Info {
	if n.Published {
		return nil
	}
	return &override
}
