package scheduler

import (
	"context"
	"reflect"
	"sync"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
)

// instance is one running scheduler. A restart step replaces it with a new instance.
type instance struct {
	*kube.Observer
	*script
	harness *Harness
	// members and tree describe the group that the scheduling loop last popped. members is nil if it popped a pod.
	members []*v1.Pod
	tree    []target.Group
	pods    cache.SharedIndexInformer
	// podDeltas is the pod informer's internal queue, into which Relist puts a fresh list.
	podDeltas cache.Queue
	// stalling is shared with [stallingClient]. stalledWrites maps a pod's name to the channel that releases its last stalled patch.
	stalling      sync.Map
	stalledWrites map[string]chan struct{}
	// scheduling is a semaphore that is held while ScheduleOne runs.
	scheduling chan struct{}
}

// start starts a scheduler's informers and queue, but not its scheduling loop. Each pop step calls ScheduleOne once instead.
func start(m Minor, cfg target.Config, api *apiserver.Server) (*instance, error) {
	in := &instance{script: newScript(), scheduling: make(chan struct{}, 1), stalledWrites: map[string]chan struct{}{}}
	profiles, registry := profilesOf(m, cfg.Profiles(), in.script)
	h, err := NewHarness(HarnessOptions{
		Config: cfg,
		Client: func(ctx context.Context) kubernetes.Interface {
			return stallingClient{api.Clientset(ctx), &in.stalling}
		},
		Options: []scheduler.Option{scheduler.WithProfiles(profiles...), scheduler.WithFrameworkOutOfTreeRegistry(registry)},
	})
	if err != nil {
		return nil, err
	}
	in.harness = h
	recorder, err := unexported[*metrics.MetricAsyncRecorder](reflect.ValueOf(h.Scheduler.Profiles[v1.DefaultSchedulerName]), "metricsRecorder")
	if err == nil {
		h.AroundFailures(func(entry *framework.QueuedPodInfo, _ *fwk.Status, handle func()) {
			defer in.signalBindingEnd(entry.Pod.UID)
			handle()
		})
		in.Observer = kube.NewObserver(m.Queue, cfg, h.Scheduler.SchedulingQueue, recorder)
		in.startInformers(m)
		h.Run()
		in.podDeltas, err = unexported[cache.Queue](reflect.ValueOf(in.pods), "controller", "config", "Queue")
	}
	if err != nil {
		h.Stop()
		return nil, err
	}
	return in, nil
}

// startInformers starts informers only for the kinds that steps write, because starting an informer is expensive.
// The pod informer starts last, so that the initial events for other objects wake no pod, and a restart is deterministic.
func (in *instance) startInformers(m Minor) {
	h := in.harness
	if m.Groups != nil {
		m.Groups.Start(h, func(popped any) { in.notePop(m.Queue.Groups, popped) })
	}
	go h.Informers.Core().V1().Nodes().Informer().RunWithContext(h.Context)
	go h.Informers.Storage().V1().StorageClasses().Informer().RunWithContext(h.Context)
	synctest.Wait()
	in.pods = h.Informers.Core().V1().Pods().Informer()
	go in.pods.RunWithContext(h.Context)
}

// scheduleOne waits for the previous ScheduleOne to return, and starts the next. The channel is closed when the new call returns.
func (in *instance) scheduleOne() <-chan struct{} {
	in.scheduling <- struct{}{}
	ended := make(chan struct{})
	go func() {
		in.harness.Scheduler.ScheduleOne(in.harness.Context)
		close(ended)
		<-in.scheduling
	}()
	return ended
}
