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

// instance is one life of the scheduler, from its start to a restart or the end of the trace.
type instance struct {
	*kube.Observer
	*script
	harness *Harness
	// members and tree describe the group that the scheduling loop last popped. members is nil if it popped a pod.
	members []*v1.Pod
	tree    []target.Group
	pods    cache.SharedIndexInformer
	// podDeltas is the queue of that informer, which a relist writes to.
	podDeltas cache.Queue
	// stalling is for [slowClient], and landings holds the channel of each pod's last stalled write.
	stalling sync.Map
	landings map[string]chan struct{}
	// loop is full during a turn of the scheduling loop.
	loop chan struct{}
}

// start runs the informers and the queue, but not the scheduling loop: a pop is one turn of that.
func start(m Minor, cfg target.Config, api *apiserver.Server) (*instance, error) {
	in := &instance{script: newScript(), loop: make(chan struct{}, 1), landings: map[string]chan struct{}{}}
	profiles, registry := profilesOf(m, cfg.Profiles(), in.script)
	h, err := NewHarness(HarnessOptions{
		Config:  cfg,
		Client:  func(ctx context.Context) kubernetes.Interface { return slowClient{api.Clientset(ctx), &in.stalling} },
		Options: []scheduler.Option{scheduler.WithProfiles(profiles...), scheduler.WithFrameworkOutOfTreeRegistry(registry)},
	})
	if err != nil {
		return nil, err
	}
	in.harness = h
	recorder, err := unexported[*metrics.MetricAsyncRecorder](reflect.ValueOf(h.Scheduler.Profiles[v1.DefaultSchedulerName]), "metricsRecorder")
	if err == nil {
		h.AroundFailures(func(entry *framework.QueuedPodInfo, _ *fwk.Status, handle func()) {
			defer in.end(entry.Pod.UID)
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

// startInformers starts only the informers of what steps write. The others would stay empty, and are expensive to start.
// The pod informer comes last, so that no pod is woken by the other objects, and a restart replays the same way.
func (in *instance) startInformers(m Minor) {
	h := in.harness
	if m.Groups != nil {
		m.Groups.Follow(h, func(popped any) { in.notePop(m.Queue.Groups, popped) })
	}
	go h.Informers.Core().V1().Nodes().Informer().RunWithContext(h.Context)
	go h.Informers.Storage().V1().StorageClasses().Informer().RunWithContext(h.Context)
	synctest.Wait()
	in.pods = h.Informers.Core().V1().Pods().Informer()
	go in.pods.RunWithContext(h.Context)
}

// turn starts a turn of the scheduling loop as soon as the last has ended. The channel is closed when this one has.
func (in *instance) turn() <-chan struct{} {
	in.loop <- struct{}{}
	ended := make(chan struct{})
	go func() {
		in.harness.Scheduler.ScheduleOne(in.harness.Context)
		close(ended)
		<-in.loop
	}()
	return ended
}
