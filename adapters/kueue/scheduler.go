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

// scheduler stands in for Kueue's, whose decisions the trace makes. A cycle takes
// the head of each ClusterQueue, and admits or requeues them all before the next.
type scheduler struct {
	// ctx is the Manager's lifetime.
	ctx     context.Context
	cluster *cluster
	wake    func(pod string)
	// The reasons to give when a plugin rejects a pod, and when an attempt errs.
	onRejection, onError queue.RequeueReason
	// trying holds the heads of this cycle that are not decided yet.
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

// fail requeues a head. An error must not park it, and under StrictFIFO only a namespace that does not match may.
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

// admit reserves quota for a head. If its workload or its ClusterQueue is gone, that fails, and the scheduler requeues it.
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
