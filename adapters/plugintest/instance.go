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

// leaked keeps the plugins of a Suite with Leaks from being garbage collected. Some plugins stop their goroutines from a finalizer,
// which runs outside the synctest bubble and would crash the process. conform replaces a worker that has leaked too much.
var leaked []framework.Framework

// instance is a running scheduler without its scheduling loop, and the hooks that record its events and attempts.
type instance struct {
	*scheduler.Harness
	profile  framework.Framework
	queue    *recordingQueue
	attempts *attemptHooks
}

func start(s Suite, cfg target.Config, writes *writeIndex) (*instance, error) {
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
			// Turn off the flush, which could hide a missed wake-up. The rule waits for the timeout and activates the pod itself.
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
	in := &instance{Harness: h, profile: h.Scheduler.Profiles[profile.SchedulerName], queue: &recordingQueue{SchedulingQueue: h.Scheduler.SchedulingQueue}}
	h.Scheduler.SchedulingQueue, in.attempts = in.queue, hookAttempts(h, writes)

	h.Informers.Start(h.Context.Done())
	customInformers.Start(h.Context.Done())
	h.Run()
	err = h.Scheduler.WaitForHandlersSync(h.Context)
	if unserved := api.Unserved(); unserved != nil {
		err = fmt.Errorf("a plugin uses the resource %s, which the suite does not know; add it to Suite.Resources", eventResource(*unserved))
	}
	if err != nil {
		h.Stop()
		return nil, err
	}
	return in, nil
}

// assumed reports whether the scheduler's cache holds the pod as assumed: placed on a node, but not yet bound.
func (in *instance) assumed(pod *v1.Pod) bool {
	assumed, err := in.Scheduler.Cache.IsAssumedPod(pod)
	return err == nil && assumed
}
