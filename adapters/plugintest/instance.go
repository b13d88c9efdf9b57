package plugintest

import (
	"context"
	"fmt"

	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/kubernetes"
	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
)

// leaked keeps plugins from the garbage collector. Some stop their goroutines from a finalizer, which
// runs outside virtual time and so would end the process. conform replaces a worker that has leaked much.
var leaked []framework.Framework

// instance is a running scheduler, all but its scheduling loop.
type instance struct {
	*scheduler.Harness
	profile  framework.Framework
	queue    *tappedQueue
	attempts *attempts
}

func start(s Suite, cfg target.Config, writes *writes) (*instance, error) {
	api := writes.server
	profile, err := s.profile(cfg.Scheduler)
	if err != nil {
		return nil, err
	}
	customClient, err := dynamic.NewForConfig(api.Config())
	if err != nil {
		return nil, err
	}
	customInformers := dynamicinformer.NewDynamicSharedInformerFactory(customClient, scheduler.Never)
	h, err := scheduler.NewHarness(scheduler.HarnessOptions{
		Config:          cfg,
		Client:          func(ctx context.Context) kubernetes.Interface { return api.Clientset(ctx) },
		CustomInformers: customInformers,
		Options: append([]kubescheduler.Option{
			kubescheduler.WithKubeConfig(api.PluginConfig()),
			kubescheduler.WithProfiles(profile),
			kubescheduler.WithFrameworkOutOfTreeRegistry(s.registry()),
			// The periodic flush would hide a missed wake-up that came just before it. The rule activates the pod instead.
			kubescheduler.WithPodMaxInUnschedulablePodsDuration(scheduler.Never),
		}, s.Options...),
	})
	if err != nil {
		return nil, err
	}
	if s.Leaks {
		leaked = append(leaked, h.Scheduler.Profiles[profile.SchedulerName])
	}
	if s.Adjust != nil {
		s.Adjust(h.Scheduler)
	}
	in := &instance{Harness: h, profile: h.Scheduler.Profiles[profile.SchedulerName], queue: &tappedQueue{SchedulingQueue: h.Scheduler.SchedulingQueue}}
	h.Scheduler.SchedulingQueue, in.attempts = in.queue, followAttempts(h, writes)

	h.Informers.Start(h.Context.Done())
	customInformers.Start(h.Context.Done())
	h.Run()
	err = h.Scheduler.WaitForHandlersSync(h.Context)
	if unserved := api.Unserved(); unserved != nil {
		err = fmt.Errorf("a plugin asks for %s, which is not among the suite's Resources", eventResource(*unserved))
	}
	if err != nil {
		h.Stop()
		return nil, err
	}
	return in, nil
}

// assumed reports whether the scheduler counts a pod on a node that it has yet to bind it to.
func (in *instance) assumed(pod *v1.Pod) bool {
	assumed, err := in.Scheduler.Cache.IsAssumedPod(pod)
	return err == nil && assumed
}
