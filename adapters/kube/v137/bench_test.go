package v137_test

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/utils/clock"

	"github.com/queueconform/queueconform/adapters/kube"
	v137 "github.com/queueconform/queueconform/adapters/kube/v137"
	"github.com/queueconform/queueconform/impl"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

func TestKubeStep(t *testing.T) {
	test.Compare(t, "KubeStep", func() []test.Case { return test.StepCases(t, v137.Target(newQueue), closesTwoGates) })
}

// closesTwoGates reports whether two gates hold back one pod at once. kube-scheduler then records one of them at random, so the
// benchmark case that runs without a model could not rely on the later steps.
func closesTwoGates(tr trace.Trace) bool {
	m := model.New(tr.Settings, tr.Features, model.Traits{})
	for _, step := range tr.Steps {
		m.Play(step)
		for pod := range m.Pods() {
			if len(pod.Closed.Names()) > 1 {
				return true
			}
		}
	}
	return false
}

// TestCycle measures add, pop, fail and wake on kube-scheduler's queue and on package impl's, called directly.
// Each has three open gates, and a hint that returns Queue.
func TestCycle(t *testing.T) {
	test.Compare(t, "Cycle", func() []test.Case {
		pods := make([]*v1.Pod, 100_000)
		for i := range pods {
			name, priority := strconv.Itoa(i), int32(i%10)
			pods[i] = &v1.Pod{
				ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)},
				Spec:       v1.PodSpec{SchedulerName: v1.DefaultSchedulerName, Priority: &priority},
			}
		}
		measure := func(cycle func([]*v1.Pod) (woken int, err error)) func() int {
			return func() int {
				if woken, err := cycle(pods); err != nil || woken != len(pods) {
					t.Fatal(woken, err)
				}
				return len(pods)
			}
		}
		return []test.Case{{Name: "kube", Run: measure(kubeCycle)}, {Name: "impl", Run: measure(implCycle)}}
	})
}

func open(*v1.Pod) (bool, error)                { return true, nil }
func wake(*v1.Pod, metav1.Object) (bool, error) { return true, nil }

var cycleSettings = trace.Settings{InitialBackoff: time.Hour, MaxBackoff: time.Hour, MaxUnschedulable: time.Hour}

func kubeCycle(pods []*v1.Pod) (int, error) {
	var direct kube.Queue
	keep := func(options ...queue.Option) queue.SchedulingQueue {
		direct.SchedulingQueue = newQueue(options...)
		return direct.SchedulingQueue
	}
	q, err := v137.Target(keep).New(target.Config{
		Settings: cycleSettings, Features: trace.Features{trace.PopFromBackoff: true},
		Clock: clock.RealClock{}, Yield: func() {}, Log: func(string) {}, Sign: func(*v1.Pod) string { return "" },
		Plugins: []target.Plugin{
			{Name: "fit", Triggers: []trace.Trigger{trace.NodeEvent}, Hint: wake},
			{Name: "gates", Gate: open}, {Name: "hold", Gate: open}, {Name: "quota", Gate: open},
		},
	})
	if err != nil {
		return 0, err
	}
	defer q.Close()
	for _, pod := range pods {
		v137.Minor.Add(direct, pod)
	}
	for range pods {
		entity, err := direct.Pop(direct.Logger)
		info := entity.(*framework.QueuedPodInfo)
		info.UnschedulablePlugins.Insert("fit")
		if err := errors.Join(err, v137.Minor.Requeue(direct, info)); err != nil {
			return 0, err
		}
	}
	err = q.(target.Notifier).Notify(target.Event{})
	return len(direct.PodsInBackoffQ()), err
}

func implCycle(pods []*v1.Pod) (int, error) {
	opts := impl.DefaultOptions()
	opts.InitialBackoff, opts.MaxBackoff, opts.MaxUnschedulable = time.Hour, time.Hour, time.Hour
	opts.Plugins = []impl.Plugin{
		{Name: "fit", Hints: map[impl.EventKind]impl.Hint{"node": wake}},
		{Name: "gates", PreEnqueue: open}, {Name: "hold", PreEnqueue: open}, {Name: "quota", PreEnqueue: open},
	}
	q, err := impl.New(opts)
	if err != nil {
		return 0, err
	}
	defer q.Close()
	for _, pod := range pods {
		q.Set(pod)
	}
	for range pods {
		attempt, err := q.Pop(context.Background())
		if err := errors.Join(err, q.Fail(attempt.Pods[0].UID, impl.Failure{Plugins: []string{"fit"}})); err != nil {
			return 0, err
		}
	}
	q.Notify(impl.Event{Kind: "node", Object: &v1.Node{}})
	return q.Pending(impl.Backoff), nil
}
