package plugintest

import (
	"context"
	"slices"
	"sync"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	fwk "k8s.io/kube-scheduler/framework"
)

const reservationsName = "ConformReservations"

// reservations is a plugin that records the pods between Reserve and Unreserve. The rules use it, and not the scheduler's cache,
// to learn which pods hold a node without being bound.
type reservations struct {
	mu   sync.Mutex
	pods []*v1.Pod
}

func (*reservations) Name() string { return reservationsName }

// EventsToRegister keeps the scheduler from registering this plugin for every event.
func (*reservations) EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error) {
	return nil, nil
}

func (r *reservations) Reserve(_ context.Context, _ fwk.CycleState, pod *v1.Pod, node string) *fwk.Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pods = append(r.pods, onNode(pod, node))
	return nil
}

func (r *reservations) Unreserve(_ context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pods = slices.DeleteFunc(r.pods, withUID(pod.UID))
}

// all returns the reserved pods with spec.nodeName set. It includes the pods that have been bound since.
func (r *reservations) all() []*v1.Pod {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.pods)
}

func withUID(uid types.UID) func(*v1.Pod) bool {
	return func(pod *v1.Pod) bool { return pod.UID == uid }
}

// onNode returns a shallow copy of a pod with another spec.nodeName.
func onNode(pod *v1.Pod, node string) *v1.Pod {
	placed := *pod
	placed.Spec.NodeName = node
	return &placed
}
