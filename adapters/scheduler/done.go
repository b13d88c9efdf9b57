package scheduler

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	fwk "k8s.io/kube-scheduler/framework"
)

// bindElsewhere ends a cycle on a node of the adapter's own, and waits until the binding is stored or has failed.
func (in *instance) bindElsewhere(pod *v1.Pod) {
	ended := in.awaitEnd(pod.UID)
	in.verdicts <- verdict{node: elsewhere}
	select {
	case <-ended:
	case <-in.harness.Context.Done():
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

// PostBind tells a waiting done step that the binding is stored.
func (p Scripted) PostBind(_ context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) {
	p.end(pod.UID)
}
