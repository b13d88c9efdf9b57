package quota

import (
	"math"
	"sync"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// share is what one pod takes from a team's quota.
type share struct {
	team string
	gpus int64
}

func shareOf(pod *v1.Pod) share {
	s := share{team: pod.Labels[TeamLabel]}
	for _, container := range pod.Spec.Containers {
		request := container.Resources.Requests[GPU]
		s.gpus += min(request.Value(), math.MaxInt32) // The limit keeps a sum of absurd requests from overflowing.
	}
	return s
}

// ledger records the pods that count against a quota. Reserved and bound pods are kept apart, because a binding can be applied
// and still fail, and Unreserve must not release the GPUs of a bound pod.
type ledger struct {
	mu              *sync.Mutex
	reserved, bound map[types.UID]share
}

func newLedger() ledger {
	return ledger{mu: &sync.Mutex{}, reserved: map[types.UID]share{}, bound: map[types.UID]share{}}
}

func (l ledger) used(team string) (gpus int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, shares := range []map[types.UID]share{l.reserved, l.bound} {
		for _, s := range shares {
			if s.team == team {
				gpus += s.gpus
			}
		}
	}
	return gpus
}

func (l ledger) reserve(pod *v1.Pod) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.reserved[pod.UID] = shareOf(pod)
}

func (l ledger) unreserve(pod *v1.Pod) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.reserved, pod.UID)
}

// bind records a bound pod. If the pod has left a team, bind returns that team.
func (l ledger) bind(pod *v1.Pod) (freed string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	earlier := l.take(pod.UID)
	if l.bound[pod.UID] = shareOf(pod); earlier == shareOf(pod) {
		return ""
	}
	return earlier.team
}

// remove forgets a pod, and returns the team that the pod counted against.
func (l ledger) remove(pod *v1.Pod) (freed string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.take(pod.UID).team
}

func (l ledger) take(uid types.UID) share {
	s, isBound := l.bound[uid]
	if !isBound {
		s = l.reserved[uid]
	}
	delete(l.reserved, uid)
	delete(l.bound, uid)
	return s
}
