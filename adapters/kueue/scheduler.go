package kueue

import (
	"cmp"
	"context"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/clock"
	kueuev1 "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/queue"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// scheduler replaces Kueue's scheduler, so that the trace decides the outcome of each attempt. As in Kueue, a cycle pops the head
// of every ClusterQueue, and admits or requeues all the heads before the next cycle.
type scheduler struct {
	// ctx is cancelled when the adapter is closed.
	ctx     context.Context
	cluster *cluster
	wake    func(pod string)
	// onRejection and onError are the reasons passed to RequeueWorkload when an attempt fails with a rejection or with an error.
	onRejection, onError queue.RequeueReason
	// trying holds the UIDs of the workloads in flight.
	trying sets.Set[types.UID]
}

func newScheduler(ctx context.Context, c *cluster, wake func(pod string)) *scheduler {
	return &scheduler{
		ctx: ctx, cluster: c, wake: wake, trying: sets.New[types.UID](),
		onRejection: queue.RequeueReasonGeneric, onError: queue.RequeueReasonFailedAfterNomination,
	}
}

func (s *scheduler) Pop() (*target.Attempt, error) {
	heads := s.cluster.manager.Heads(s.ctx)
	slices.SortFunc(heads, func(a, b workload.Info) int { return cmp.Compare(a.ClusterQueue, b.ClusterQueue) })
	var attempts []*target.Attempt
	for _, head := range heads {
		s.trying.Insert(head.Obj.UID)
		attempts = append(attempts, &target.Attempt{
			Pod:  &v1.Pod{ObjectMeta: head.Obj.ObjectMeta},
			Fail: func(f target.Failure) error { s.fail(&head, f); return nil },
			Done: func() { s.admit(&head) },
		})
	}
	switch len(attempts) {
	case 0:
		return nil, nil
	case 1:
		return attempts[0], nil
	default:
		return &target.Attempt{Members: attempts, End: func(trace.Outcome) error { return nil }}, nil
	}
}

// fail requeues a workload. Kueue must not park it after an error, nor under StrictFIFO unless the reason is a namespace mismatch.
func (s *scheduler) fail(head *workload.Info, f target.Failure) {
	s.trying.Delete(head.Obj.UID)
	erred, reason := len(f.Plugins) == 0, s.onRejection
	if erred {
		reason = s.onError
	}
	s.cluster.manager.RequeueWorkload(s.ctx, head, reason)

	q := s.cluster.route(head.Obj.Name)
	strict := q != nil && q.Spec.QueueingStrategy == kueuev1.StrictFIFO
	if erred || strict && reason != queue.RequeueReasonNamespaceMismatch {
		s.wake(head.Obj.Name)
	}
}

// admit reserves quota for a popped workload. If the workload or its ClusterQueue has been deleted, it requeues instead, as Kueue does.
func (s *scheduler) admit(head *workload.Info) {
	s.trying.Delete(head.Obj.UID)
	w := s.cluster.workloads.objects[head.Obj.Name].DeepCopy()
	if w == nil || w.UID != head.Obj.UID || s.cluster.clusterQueues.objects[string(head.ClusterQueue)] == nil {
		s.cluster.manager.RequeueWorkload(s.ctx, head, queue.RequeueReasonFailedAfterNomination)
		return
	}
	workload.SetQuotaReservation(w, &kueuev1.Admission{
		ClusterQueue:      head.ClusterQueue,
		PodSetAssignments: []kueuev1.PodSetAssignment{{Name: kueuev1.DefaultPodSetName}},
	}, clock.RealClock{})
	s.cluster.workloads.put(w)
}
