package conformance

import (
	"context"
	"reflect"
	"sync"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/events"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/target"
)

// resync is longer than any trace. With none at all, the informers of 1.34 wait
// on a global channel, which keeps virtual time from moving.
const resync = 30 * 24 * time.Hour

// instance is one life of the scheduler, from its start to a restart or the end of the trace.
type instance struct {
	*observer
	*script
	groups
	scheduler *scheduler.Scheduler
	// ctx is the scheduler's own, under which each of its cycles runs.
	ctx    context.Context
	cancel context.CancelFunc
	pods   cache.SharedIndexInformer
	// podDeltas is the queue of that informer, which a relist writes to.
	podDeltas cache.Queue
	// stalling is for [slowClient], and landings holds the channel of each pod's last stalled write.
	stalling sync.Map
	landings map[string]chan struct{}
	// loop is full during a turn of the scheduling loop.
	loop chan struct{}
}

// start runs the informers and the queue, but not the scheduling loop: a pop is one turn of that.
func start(cfg target.Config, api *apiServer) (*instance, error) {
	logger := newLogger(cfg)
	in := &instance{script: newScript(), loop: make(chan struct{}, 1), landings: map[string]chan struct{}{}}
	in.ctx, in.cancel = context.WithCancel(klog.NewContext(context.Background(), logger))
	client := slowClient{api.client(in.ctx), &in.stalling}
	factory := informers.NewSharedInformerFactory(client, resync)
	profiles, registry := profilesOf(cfg.Profiles(), in.script)
	var err error
	in.scheduler, err = scheduler.New(withoutMetrics{in.ctx}, client, factory, nil,
		func(string) eventRecorder { return &events.FakeRecorder{} },
		scheduler.WithProfiles(profiles...),
		scheduler.WithFrameworkOutOfTreeRegistry(registry),
		scheduler.WithParallelism(1),
		scheduler.WithPodInitialBackoffSeconds(int64(cfg.Settings.InitialBackoff/time.Second)),
		scheduler.WithPodMaxBackoffSeconds(int64(cfg.Settings.MaxBackoff/time.Second)),
		scheduler.WithPodMaxInUnschedulablePodsDuration(cfg.Settings.MaxUnschedulable),
	)
	var recorder *metrics.MetricAsyncRecorder
	if err == nil {
		recorder, err = unexported[*metrics.MetricAsyncRecorder](reflect.ValueOf(in.scheduler.Profiles[v1.DefaultSchedulerName]), "metricsRecorder")
	}
	if err != nil {
		in.cancel()
		return nil, err
	}
	in.scheduler.StopEverything = in.ctx.Done()
	in.scheduler.FailureHandler = in.afterFailure(in.scheduler.FailureHandler)
	in.observer = newObserver(cfg, in.scheduler.SchedulingQueue, recorder)
	in.startInformers(factory)
	in.queue.Run(logger)
	if dispatcher := in.scheduler.APIDispatcher; dispatcher != nil {
		dispatcher.Run(logger)
	}
	synctest.Wait()
	if in.podDeltas, err = unexported[cache.Queue](reflect.ValueOf(in.pods), "controller", "config", "Queue"); err != nil {
		in.stop()
		return nil, err
	}
	return in, nil
}

// startInformers starts those of what steps write. The scheduler asks for more, which would stay empty and are
// dear to start. The pods come last, so that none of them hears of the other objects, and a restart replays the same.
func (in *instance) startInformers(factory informers.SharedInformerFactory) {
	in.followGroups(factory)
	go factory.Core().V1().Nodes().Informer().RunWithContext(in.ctx)
	go factory.Storage().V1().StorageClasses().Informer().RunWithContext(in.ctx)
	synctest.Wait()
	in.pods = factory.Core().V1().Pods().Informer()
	go in.pods.RunWithContext(in.ctx)
}

// turn starts a turn of the scheduling loop as soon as the last has ended. The channel is closed when this one has.
func (in *instance) turn() <-chan struct{} {
	in.loop <- struct{}{}
	ended := make(chan struct{})
	go func() {
		in.scheduler.ScheduleOne(in.ctx)
		close(ended)
		<-in.loop
	}()
	return ended
}

func (in *instance) stop() {
	in.cancel()
	synctest.Wait()
	if dispatcher := in.scheduler.APIDispatcher; dispatcher != nil {
		dispatcher.Close()
	}
	in.queue.Close()
	synctest.Wait()
}
