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

// Context returns a context with the logger, for the methods that take a context.
func (q Queue) Context() context.Context { return klog.NewContext(context.Background(), q.Logger) }

// Minor holds the calls whose signatures differ between the minor releases of Kubernetes.
type Minor struct {
	Add      func(Queue, *v1.Pod)
	Update   func(q Queue, old, pod *v1.Pod)
	Delete   func(Queue, *v1.Pod)
	Requeue  func(Queue, *framework.QueuedPodInfo) error
	Nominate func(Queue, fwk.PodInfo, target.Nomination)
	Find     func(Queue, *v1.Pod) (*framework.QueuedPodInfo, bool)
	Nominees func(q Queue, node string) []fwk.PodInfo
	// PreCheck converts a check of pods, which is not nil, to the queue's type.
	PreCheck     func(func(*v1.Pod) bool) queue.PreEnqueueCheck
	WithRecorder func(*metrics.MetricAsyncRecorder) queue.Option
	// OwnPod is the resource under which a plugin registers for changes to the pod that it rejected.
	OwnPod fwk.EventResource
	// SharesRecord says that the failure handler queues the record that was popped, and not a copy, and then reads it again.
	SharesRecord bool

	// Signatures is nil before 1.36, and Groups before 1.37.
	Signatures *Signatures
	Groups     *Groups
}

// Signatures holds the calls for pod signatures and for the flag that a flush sets on a pod's record.
type Signatures struct {
	// WithSigners returns nil if the feature gate for signatures is off.
	WithSigners func([]target.Profile) queue.Option
	Read        func(*framework.QueuedPodInfo) (signature string, flushed bool)
}

// Groups holds the calls for pod groups, and for the pre-queueing hints that came in the same release.
type Groups struct {
	Add, Update, Delete func(Queue, target.Group)
	// Member moves a pod's group from its label to its spec. The suite's own API types are too old to have that field.
	Member func(*v1.Pod) *v1.Pod
	// Describe takes what Pop returned, whose type is in no older release. It returns nil unless that is a group.
	Describe func(q Queue, popped any) *PoppedGroup
	// IsGated reports whether a parked pod's group is gated. It reports false for ok if the pod is in no group.
	IsGated func(Queue, *v1.Pod) (gated, ok bool)
	// Waiting lists the members that wait outside their groups' entries, by pool.
	Waiting func(Queue) (incomplete, pending []*v1.Pod)

	// PoolGauges returns the gauges of those two pools, and EntryGauges the gauges of entries for each of the other pools.
	PoolGauges      func() map[trace.Place]basemetrics.GaugeMetric
	EntryGauges     func() map[trace.Place][]basemetrics.GaugeMetric
	IncomingEntries func() *basemetrics.CounterVec

	AddPreHint  func(target.Plugin, *fwk.ClusterEventWithHint)
	CopyPreHint func(from fwk.ClusterEventWithHint, to *queue.QueueingHintFunction)
}

// PoppedGroup is a group that a pop has returned.
type PoppedGroup struct {
	Members []*framework.QueuedPodInfo
	Tree    []target.Group
	End     func(*fwk.Status) error
}

// Native returns a pod of the suite as this minor's scheduler expects it.
func (m *Minor) Native(pod *v1.Pod) *v1.Pod {
	if m.Groups == nil {
		return pod
	}
	return m.Groups.Member(pod)
}

// UnlessPublished returns nil if a nomination keeps the node in the pod's status, as a PostFilter plugin with no result does.
func UnlessPublished[Info any](n target.Nomination, override Info) *Info {
	if n.Published {
		return nil
	}
	return &override
}
