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

// event is a cluster event that the scheduler sends to its queue, with the old and the new object.
type event struct {
	fwk.ClusterEvent
	before, after any
}

// recordingQueue wraps the real scheduling queue, and records the cluster events that it receives.
type recordingQueue struct {
	queue.SchedulingQueue
	mu     sync.Mutex
	events []event
}

func (q *recordingQueue) MoveAllToActiveOrBackoffQueue(logger klog.Logger, e fwk.ClusterEvent, before, after any, check queue.PreEnqueueCheck) {
	q.mu.Lock()
	q.events = append(q.events, event{e, before, after})
	q.mu.Unlock()
	q.SchedulingQueue.MoveAllToActiveOrBackoffQueue(logger, e, before, after, check)
}

// takeEvents returns the events recorded since the previous call.
func (q *recordingQueue) takeEvents() (events []event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	events, q.events = q.events, nil
	return events
}

// rejection is a parked pod, and the plugins that rejected it.
type rejection struct {
	pod *v1.Pod
	// attempt is the pod's attempt count, which tells one rejection from the next. If gated is set, plugins holds the one closed gate.
	attempt int
	gated   bool
	plugins sets.Set[string]
}

// attemptHooks records the outcome of each scheduling attempt. For "do lag attempt", it pauses an attempt once the outcome is known.
type attemptHooks struct {
	writes *writeIndex
	// stopped is closed when the scheduler stops.
	stopped <-chan struct{}

	mu sync.Mutex
	// resume is nil unless attempts are held. Closing it lets the paused attempts continue.
	resume chan struct{}
	// failing holds the rejected pods that the failure handler has not yet put back in the queue.
	failing map[types.UID]rejection
	// passedFilter holds the pods whose latest attempt found a node.
	passedFilter sets.Set[types.UID]
}

func hookAttempts(h *scheduler.Harness, writes *writeIndex) *attemptHooks {
	a := &attemptHooks{writes: writes, stopped: h.Context.Done(), failing: map[types.UID]rejection{}, passedFilter: sets.New[types.UID]()}
	h.Scheduler.SchedulePod = wrapSchedulePod(a, h.Scheduler.SchedulePod)
	h.AroundFailures(a.onFailure)
	return a
}

// schedulePodFunc is the type of Scheduler.SchedulePod. It takes a *v1.Pod up to 1.35, and a *QueuedPodInfo from 1.36.
type schedulePodFunc[Pod any] = func(context.Context, framework.Framework, fwk.CycleState, Pod) (kubescheduler.ScheduleResult, error)

func wrapSchedulePod[Pod any](a *attemptHooks, next schedulePodFunc[Pod]) schedulePodFunc[Pod] {
	return func(ctx context.Context, profile framework.Framework, state fwk.CycleState, entry Pod) (kubescheduler.ScheduleResult, error) {
		result, err := next(ctx, profile, state, entry)
		pod, ok := any(entry).(*v1.Pod)
		if !ok {
			pod = any(entry).(*framework.QueuedPodInfo).Pod
		}
		a.locked(func() { a.passedFilter.Delete(pod.UID) })
		if err != nil {
			return result, err
		}
		a.locked(func() { a.passedFilter.Insert(pod.UID) })
		a.pause()
		// Plugins see the pod on its node as soon as it is assumed, although the scheduler sends the event only after the binding.
		placed := *pod
		placed.Spec.NodeName = result.SuggestedHost
		a.writes.announce(apiserver.Write{After: &placed}, event{framework.EventAssignedPodAdd, nil, &placed})
		return result, nil
	}
}

func (a *attemptHooks) onFailure(entry *framework.QueuedPodInfo, status *fwk.Status, handle func()) {
	pod := entry.Pod
	var fitErr *framework.FitError
	if errors.As(status.AsError(), &fitErr) {
		plugins := fitErr.Diagnosis.UnschedulablePlugins.Union(fitErr.Diagnosis.PendingPlugins)
		a.locked(func() { a.failing[pod.UID] = rejection{pod: pod, attempt: entry.Attempts, plugins: plugins} })
	}
	if pod.Spec.NodeName != "" {
		a.writes.announce(apiserver.Write{Before: pod}, event{framework.EventAssignedPodDelete, pod, nil})
	}
	a.writes.announce(apiserver.Write{Before: pod, After: pod})
	a.pause()
	a.locked(func() { delete(a.failing, pod.UID) })
	handle()
}

func (a *attemptHooks) locked(do func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	do()
}

func (a *attemptHooks) foundNode(pod *v1.Pod) (found bool) {
	a.locked(func() { found = a.passedFilter.Has(pod.UID) })
	return found
}

func (a *attemptHooks) pause() {
	var resume chan struct{}
	a.locked(func() { resume = a.resume })
	if resume != nil {
		select {
		case <-resume:
		case <-a.stopped:
		}
	}
}

func (a *attemptHooks) holding() (held bool) {
	a.locked(func() { held = a.resume != nil })
	return held
}

// hold makes attempts pause until release is called. Both methods return false if they change nothing.
func (a *attemptHooks) hold() bool {
	if a.holding() {
		return false
	}
	a.locked(func() { a.resume = make(chan struct{}) })
	return true
}

func (a *attemptHooks) release() bool {
	if !a.holding() {
		return false
	}
	a.locked(func() {
		close(a.resume)
		a.resume = nil
	})
	return true
}

// rejections returns the pods that are parked, or that a failed attempt is about to park.
func (in *instance) rejections() (all []rejection) {
	for _, pod := range in.queue.UnschedulablePods() {
		entry, ok := lookUpQueued(in.Context, in.queue, pod)
		if !ok {
			continue
		}
		r := rejection{pod: entry.Pod, attempt: entry.Attempts, gated: entry.GatingPlugin != ""}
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
