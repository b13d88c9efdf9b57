package scheduler

import (
	"context"
	"testing"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// synctest.Test fails if a goroutine is still blocked when its function returns, so this test also checks Stop.
func TestAHarnessSchedulesPodsAndStopsWithoutALeak(t *testing.T) {
	PrepareGlobals()
	ok(t, kube.PrepareProcess(nil))
	synctest.Test(t, func(t *testing.T) {
		api := NewServer(apiserver.Options{})
		roomForOnePod := v1.NodeStatus{Allocatable: v1.ResourceList{v1.ResourcePods: resource.MustParse("1")}}
		ok(t, api.Create(nodeResource, &v1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1"}, Status: roomForOnePod}))
		h, err := NewHarness(HarnessOptions{
			Config: target.Config{Settings: trace.DefaultSettings(), Yield: func() {}, Log: func(line string) { t.Log(line) }},
			Client: func(ctx context.Context) kubernetes.Interface { return api.Clientset(ctx) },
		})
		ok(t, err)
		defer h.Stop()
		var failed []string
		h.AroundFailures(func(entry *framework.QueuedPodInfo, _ *fwk.Status, handle func()) {
			failed = append(failed, entry.Pod.Name)
			handle()
		})
		h.Informers.Start(h.Context.Done())
		h.Run()

		for _, name := range []string{"a", "b"} {
			ok(t, api.Create(apiserver.Pods, &v1.Pod{
				ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
				Spec:       v1.PodSpec{SchedulerName: v1.DefaultSchedulerName},
			}))
			h.Scheduler.ScheduleOne(h.Context)
			synctest.Wait()
		}
		if node := api.Find(apiserver.Pods, "", "a").(*v1.Pod).Spec.NodeName; node != "n1" {
			t.Errorf("want pod a on n1, got %q", node)
		}
		if parked := h.Scheduler.SchedulingQueue.UnschedulablePods(); len(failed) != 1 || failed[0] != "b" || len(parked) != 1 {
			t.Errorf("want pod b to fail and be parked, got the failures %v and %d parked pods", failed, len(parked))
		}
	})
}
