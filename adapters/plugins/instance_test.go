package conformance

import (
	"cmp"
	"context"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/events"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
)

// never is longer than any trace. With no resync at all, the informers of 1.34 wait
// on a global channel, which keeps virtual time from moving.
const never = 365 * 24 * time.Hour

// leaked keeps plugins from the garbage collector. Some stop their goroutines from a finalizer, which
// runs outside virtual time and so would end the process. conform replaces a worker that has leaked much.
var leaked []framework.Framework

// instance is a running scheduler, all but its scheduling loop.
type instance struct {
	scheduler *scheduler.Scheduler
	profile   framework.Framework
	queue     *tappedQueue
	attempts  *attempts
	// ctx is the scheduler's own, under which each of its cycles runs.
	ctx    context.Context
	cancel context.CancelFunc
}

func start(ctx context.Context, s suite, cfg target.Config, api *server) (*instance, error) {
	profile, err := s.profile(cfg.Scheduler)
	if err != nil {
		return nil, err
	}
	customClient, err := dynamic.NewForConfig(api.config(false))
	if err != nil {
		return nil, err
	}
	in, client := &instance{}, api.client()
	in.ctx, in.cancel = context.WithCancel(ctx)
	factory := informers.NewSharedInformerFactory(client, never)
	customFactory := dynamicinformer.NewDynamicSharedInformerFactory(customClient, never)
	options := append([]scheduler.Option{
		scheduler.WithKubeConfig(api.config(true)),
		scheduler.WithProfiles(profile),
		scheduler.WithFrameworkOutOfTreeRegistry(s.registry()),
		scheduler.WithParallelism(1),
		scheduler.WithPodInitialBackoffSeconds(int64(cfg.Settings.InitialBackoff / time.Second)),
		scheduler.WithPodMaxBackoffSeconds(int64(cfg.Settings.MaxBackoff / time.Second)),
		// The flush would hide a fault that came just before it. An activation takes its place.
		scheduler.WithPodMaxInUnschedulablePodsDuration(never),
	}, s.Options...)
	silent := func(string) recorder { return &events.FakeRecorder{} }
	if in.scheduler, err = scheduler.New(withoutMetrics{in.ctx}, client, factory, customFactory, silent, options...); err != nil {
		in.cancel()
		return nil, err
	}
	if s.Leaks {
		leaked = append(leaked, in.scheduler.Profiles[profile.SchedulerName])
	}
	if s.Adjust != nil {
		s.Adjust(in.scheduler)
	}
	in.scheduler.StopEverything = in.ctx.Done()
	in.profile = in.scheduler.Profiles[profile.SchedulerName]
	in.queue = &tappedQueue{SchedulingQueue: in.scheduler.SchedulingQueue}
	in.scheduler.SchedulingQueue = in.queue
	in.attempts = followAttempts(in.scheduler, api)

	factory.Start(in.ctx.Done())
	customFactory.Start(in.ctx.Done())
	in.queue.Run(klog.FromContext(ctx))
	if dispatcher := in.scheduler.APIDispatcher; dispatcher != nil {
		dispatcher.Run(klog.FromContext(ctx))
	}
	synctest.Wait()
	if err := cmp.Or(api.failure(), in.scheduler.WaitForHandlersSync(in.ctx)); err != nil {
		in.stop()
		return nil, err
	}
	return in, nil
}

func (in *instance) stop() {
	in.cancel()
	in.attempts.release()
	synctest.Wait()
	if dispatcher := in.scheduler.APIDispatcher; dispatcher != nil {
		dispatcher.Close()
	}
	in.queue.Close()
	if err := in.scheduler.Profiles.Close(); err != nil {
		klog.FromContext(in.ctx).Error(err, "closing the plugins")
	}
}

// assumed reports whether the scheduler counts a pod on a node that it has yet to bind it to.
func (in *instance) assumed(pod *v1.Pod) bool {
	assumed, err := in.scheduler.Cache.IsAssumedPod(pod)
	return err == nil && assumed
}
