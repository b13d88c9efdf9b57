package plugintest

import (
	"context"
	"errors"
	"regexp"
	"sync"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/adapters/scheduler"
)

// attemptHooks records the outcome of each scheduling attempt, and pauses attempts for the steps that ask for it.
type attemptHooks struct {
	writes *writeIndex
	// onResult is called when Filter has run on all nodes, with the chosen node or "". onFailure is called before the failure handler.
	onResult  func(pod *v1.Pod, node string)
	onFailure func(failure)
	// beforeEnd pauses an attempt once its outcome is known. beforePostFilter pauses an attempt that has found no node.
	beforeEnd, beforePostFilter objects.Latch
	// stopped is closed when the scheduler stops.
	stopped <-chan struct{}
	// running is true while a call of ScheduleOne has not returned. usesSnapshot is true if that call still needs its snapshot.
	running, usesSnapshot atomic.Bool

	mu sync.Mutex
	// failing holds the rejected pods that the failure handler has not yet put back in the queue.
	failing map[types.UID]rejection
	// passedFilter holds the pods whose latest attempt found a node. diagnoses says why each other pod's latest attempt found none.
	passedFilter sets.Set[types.UID]
	diagnoses    map[types.UID]framework.Diagnosis
}

// failure is how one attempt failed.
type failure struct {
	pod *v1.Pod
	// plugins names the plugins that rejected the pod, or the plugin that returned an error.
	plugins []string
	isError bool
	message string
}

func hookAttempts(h *scheduler.Harness, writes *writeIndex) *attemptHooks {
	a := &attemptHooks{writes: writes, failing: map[types.UID]rejection{}, passedFilter: sets.New[types.UID](), diagnoses: map[types.UID]framework.Diagnosis{}}
	a.stopped = h.Context.Done()
	h.Scheduler.SchedulePod = wrapSchedulePod(a, h.Scheduler.SchedulePod)
	h.AroundFailures(a.aroundFailure)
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
		a.afterFilter(pod, result.SuggestedHost)
		return result, err
	}
}

func (a *attemptHooks) afterFilter(pod *v1.Pod, node string) {
	a.locked(func() { a.passedFilter.Delete(pod.UID) })
	a.onResult(pod, node)
	// PostFilter reads the snapshot, and a group's attempt keeps the members that it has placed there.
	a.usesSnapshot.Store(node == "" || groupOf(pod) != "")
	if node == "" {
		a.beforePostFilter.Pause(a.stopped)
		return
	}
	a.locked(func() { a.passedFilter.Insert(pod.UID) })
	a.beforeEnd.Pause(a.stopped)
	// Plugins see the pod on its node as soon as it is assumed, although the scheduler sends the event only after the binding.
	placed := onNode(pod, node)
	a.writes.announce(apiserver.Write{After: placed}, event{framework.EventAssignedPodAdd, nil, placed})
}

// The framework names the plugin of an error in Reserve or PreBind only in the message.
var pluginInError = regexp.MustCompile(`^running (?:Reserve|PreBind) plugin "([^"]+)"`)

// failedPlugin returns the plugin that a failure comes from, or "". It ignores the suite's veto plugin in a message. That plugin
// fails only because the trace tells it to, so naming it would excuse a plugin under test that keeps waking the pod.
func failedPlugin(status *fwk.Status) string {
	if match := pluginInError.FindStringSubmatch(status.Message()); match != nil && match[1] != vetoName {
		return match[1]
	}
	return status.Plugin()
}

func (a *attemptHooks) aroundFailure(entry *framework.QueuedPodInfo, status *fwk.Status, handle func()) {
	pod := entry.Pod
	failed := failure{pod: pod, plugins: []string{failedPlugin(status)}, isError: true, message: status.Message()}
	var fitErr *framework.FitError
	if errors.As(status.AsError(), &fitErr) {
		plugins := fitErr.Diagnosis.UnschedulablePlugins.Union(fitErr.Diagnosis.PendingPlugins)
		failed.plugins, failed.isError = sets.List(plugins), len(plugins) == 0
		a.locked(func() {
			a.failing[pod.UID], a.diagnoses[pod.UID] = rejection{pod: pod, attempt: entry.Attempts, plugins: plugins}, fitErr.Diagnosis
		})
	}
	a.onFailure(failed)
	if pod.Spec.NodeName != "" {
		a.writes.announce(apiserver.Write{Before: pod}, event{framework.EventAssignedPodDelete, pod, nil})
	} else if groupOf(pod) == "" {
		a.usesSnapshot.Store(false)
	}
	a.writes.announce(apiserver.Write{Before: pod, After: pod})
	a.beforeEnd.Pause(a.stopped)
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

// filterStatus returns the status with which PreFilter or Filter rejected a pod on a node in its latest attempt, or nil.
func (a *attemptHooks) filterStatus(pod *v1.Pod, node string) (status *fwk.Status) {
	a.locked(func() {
		if statuses := a.diagnoses[pod.UID].NodeToStatus; statuses != nil && !a.passedFilter.Has(pod.UID) {
			status = statuses.Get(node)
		}
	})
	return status
}

// startAttempt calls ScheduleOne in the background, and returns true, if no call is running and a pod is active or in backoff.
func (in *instance) startAttempt() bool {
	if in.attempts.running.Load() || len(in.queue.PodsInActiveQ())+len(in.queue.PodsInBackoffQ()) == 0 {
		return false
	}
	in.attempts.running.Store(true)
	go func() {
		defer in.attempts.running.Store(false)
		defer in.attempts.usesSnapshot.Store(false)
		in.Scheduler.ScheduleOne(in.Context)
	}()
	return true
}
