package plugintest

import (
	"context"
	"errors"
	"sync"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/scheduler"
)

// event is what the scheduler tells its queue of a change.
type event struct {
	fwk.ClusterEvent
	before, after any
}

// tappedQueue notes the events that pass into the real queue.
type tappedQueue struct {
	queue.SchedulingQueue
	mu     sync.Mutex
	events []event
}

func (q *tappedQueue) MoveAllToActiveOrBackoffQueue(logger klog.Logger, e fwk.ClusterEvent, before, after any, check queue.PreEnqueueCheck) {
	q.mu.Lock()
	q.events = append(q.events, event{e, before, after})
	q.mu.Unlock()
	q.SchedulingQueue.MoveAllToActiveOrBackoffQueue(logger, e, before, after, check)
}

// told returns the events since it was last called.
func (q *tappedQueue) told() (events []event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	events, q.events = q.events, nil
	return events
}

// refusal is a pod that waits for a wake-up.
type refusal struct {
	pod *v1.Pod
	// attempt tells one refusal of a pod from the next. Gated says that the one plugin is a gate.
	attempt int
	gated   bool
	plugins sets.Set[string]
}

// attempts follows the scheduler's attempts, and can hold them back once they have their outcome.
type attempts struct {
	writes *writes
	// stopped is closed when the scheduler stops.
	stopped <-chan struct{}

	mu sync.Mutex
	// open is nil unless attempts are held, and is closed to release them.
	open chan struct{}
	// failing holds the pods whose attempts have failed, and that are not yet back in the queue.
	failing map[types.UID]refusal
	// filtered holds the pods whose last attempt found a node.
	filtered sets.Set[types.UID]
}

func followAttempts(h *scheduler.Harness, writes *writes) *attempts {
	a := &attempts{writes: writes, stopped: h.Context.Done(), failing: map[types.UID]refusal{}, filtered: sets.New[types.UID]()}
	h.Scheduler.SchedulePod = followSearch(a, h.Scheduler.SchedulePod)
	h.AroundFailures(a.followFailure)
	return a
}

// search is the scheduler's SchedulePod, which takes a pod or, from 1.36, its entry in the queue.
type search[Pod any] = func(context.Context, framework.Framework, fwk.CycleState, Pod) (kubescheduler.ScheduleResult, error)

func followSearch[Pod any](a *attempts, next search[Pod]) search[Pod] {
	return func(ctx context.Context, profile framework.Framework, state fwk.CycleState, entry Pod) (kubescheduler.ScheduleResult, error) {
		result, err := next(ctx, profile, state, entry)
		pod, ok := any(entry).(*v1.Pod)
		if !ok {
			pod = any(entry).(*framework.QueuedPodInfo).Pod
		}
		a.locked(func() { a.filtered.Delete(pod.UID) })
		if err != nil {
			return result, err
		}
		a.locked(func() { a.filtered.Insert(pod.UID) })
		a.pause()
		// The pod counts on its node from now on, though the event comes only once it is bound.
		placed := *pod
		placed.Spec.NodeName = result.SuggestedHost
		a.writes.announce(apiserver.Write{After: &placed}, event{framework.EventAssignedPodAdd, nil, &placed})
		return result, nil
	}
}

func (a *attempts) followFailure(entry *framework.QueuedPodInfo, status *fwk.Status, handle func()) {
	pod := entry.Pod
	var misfit *framework.FitError
	if errors.As(status.AsError(), &misfit) {
		plugins := misfit.Diagnosis.UnschedulablePlugins.Union(misfit.Diagnosis.PendingPlugins)
		a.locked(func() { a.failing[pod.UID] = refusal{pod: pod, attempt: entry.Attempts, plugins: plugins} })
	}
	if pod.Spec.NodeName != "" {
		a.writes.announce(apiserver.Write{Before: pod}, event{framework.EventAssignedPodDelete, pod, nil})
	}
	a.writes.announce(apiserver.Write{Before: pod, After: pod})
	a.pause()
	a.locked(func() { delete(a.failing, pod.UID) })
	handle()
}

func (a *attempts) locked(do func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	do()
}

func (a *attempts) foundNode(pod *v1.Pod) (found bool) {
	a.locked(func() { found = a.filtered.Has(pod.UID) })
	return found
}

func (a *attempts) pause() {
	var open chan struct{}
	a.locked(func() { open = a.open })
	if open != nil {
		select {
		case <-open:
		case <-a.stopped:
		}
	}
}

func (a *attempts) holding() (held bool) {
	a.locked(func() { held = a.open != nil })
	return held
}

// hold and release report whether they changed anything.
func (a *attempts) hold() bool {
	if a.holding() {
		return false
	}
	a.locked(func() { a.open = make(chan struct{}) })
	return true
}

func (a *attempts) release() bool {
	if !a.holding() {
		return false
	}
	a.locked(func() {
		close(a.open)
		a.open = nil
	})
	return true
}

// refusals returns the pods that are parked, or that a failed attempt is about to park.
func (in *instance) refusals() (all []refusal) {
	for _, pod := range in.queue.UnschedulablePods() {
		entry, ok := queued(in.Context, in.queue, pod)
		if !ok {
			continue
		}
		r := refusal{pod: entry.Pod, attempt: entry.Attempts, gated: entry.GatingPlugin != ""}
		if r.gated {
			r.plugins = sets.New(entry.GatingPlugin)
		} else {
			r.plugins = entry.UnschedulablePlugins.Union(entry.PendingPlugins)
		}
		all = append(all, r)
	}
	in.attempts.locked(func() {
		for _, r := range in.attempts.failing {
			// The pod may have changed during its attempt.
			latest, err := in.profile.SharedInformerFactory().Core().V1().Pods().Lister().Pods(r.pod.Namespace).Get(r.pod.Name)
			if err == nil && latest.UID == r.pod.UID {
				r.pod = latest
				all = append(all, r)
			}
		}
	})
	return all
}
