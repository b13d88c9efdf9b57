package conformance

import (
	"context"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// bindElsewhere ends a cycle on a node of the adapter's own, and waits until the binding is stored or has failed.
func (in *instance) bindElsewhere(pod *v1.Pod) {
	ended := in.awaitEnd(pod.UID)
	in.verdicts <- verdict{node: elsewhere}
	select {
	case <-ended:
	case <-in.ctx.Done():
	}
}

func (s *script) awaitEnd(uid types.UID) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endings[uid] = make(chan struct{})
	return s.endings[uid]
}

func (s *script) end(uid types.UID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ended := s.endings[uid]; ended != nil {
		close(ended)
		delete(s.endings, uid)
	}
}

func (p scripted) PostBind(_ context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) {
	p.end(pod.UID)
}

func (s *script) afterFailure(handler scheduler.FailureHandlerFn) scheduler.FailureHandlerFn {
	return func(ctx context.Context, profile framework.Framework, entry *framework.QueuedPodInfo, status *fwk.Status, nominating *nominatingInfo, start time.Time) {
		defer s.end(entry.Pod.UID)
		handler(ctx, profile, entry, status, nominating, start)
	}
}
