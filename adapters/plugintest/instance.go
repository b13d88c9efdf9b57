package plugintest

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
)

// leaked keeps the plugins of a Suite with Leaks from being garbage collected. Some plugins stop their goroutines from a finalizer,
// which runs outside the synctest bubble and would crash the process. conform replaces a worker that has leaked too much.
var leaked []framework.Framework

// setup holds what is needed to start a scheduler, and is the same throughout a trace.
type setup struct {
	suite  Suite
	cfg    target.Config
	config config.KubeSchedulerProfile
}

// instance is a running scheduler without its scheduling loop, its API server, and the hooks that record its events and attempts.
type instance struct {
	*scheduler.Harness
	server   *apiserver.Server
	writes   *writeIndex
	profile  framework.Framework
	plugins  map[string]scheduler.NamedPlugin
	queue    *recordingQueue
	attempts *attemptHooks
	handlers *handlerLag
	reserved *reservations
	// delivering is true while a write has reached only some of its watches.
	delivering atomic.Bool
}

// start starts a scheduler on a server that has no pending pods. A plugin may start an informer when it first sees a pod, with the
// queue's lock held, and virtual time would stop if the initial events of other informers were waiting for that lock.
func (s setup) start(server *apiserver.Server) (*instance, error) {
	client, err := kubernetes.NewForConfig(server.PluginConfig())
	if err != nil {
		return nil, err
	}
	customClient, err := dynamic.NewForConfig(server.Config())
	if err != nil {
		return nil, err
	}
	in := &instance{server: server, writes: &writeIndex{server: server}, handlers: &handlerLag{}, reserved: &reservations{}}
	registry := s.suite.registry()
	registry[reservationsName] = scheduler.Factory(func() scheduler.NamedPlugin { return in.reserved })
	customInformers := dynamicinformer.NewDynamicSharedInformerFactory(customClient, 0)
	in.Harness, err = scheduler.NewHarness(scheduler.HarnessOptions{
		Config: s.cfg,
		Client: func(context.Context) kubernetes.Interface { return client },
		Informers: func(ctx context.Context) informers.SharedInformerFactory {
			return laggingFactory{scheduler.NewInformers(server.Clientset(ctx)), in.handlers}
		},
		CustomInformers: customInformers,
		Options: append([]kubescheduler.Option{
			kubescheduler.WithKubeConfig(server.PluginConfig()),
			kubescheduler.WithProfiles(*s.config.DeepCopy()),
			kubescheduler.WithFrameworkOutOfTreeRegistry(registry),
			// Turn off the flush, which could hide a missed wake-up. The rule waits for the timeout and activates the pod itself.
			kubescheduler.WithPodMaxInUnschedulablePodsDuration(scheduler.Never),
		}, s.suite.Options...),
	})
	if err != nil {
		return nil, err
	}
	if s.suite.Leaks {
		leaked = append(leaked, in.Scheduler.Profiles[s.config.SchedulerName])
	}
	if s.suite.Adjust != nil {
		s.suite.Adjust(in.Scheduler)
	}
	in.profile, in.queue = in.Scheduler.Profiles[s.config.SchedulerName], &recordingQueue{SchedulingQueue: in.Scheduler.SchedulingQueue}
	in.Scheduler.SchedulingQueue, in.attempts = in.queue, hookAttempts(in.Harness, in.writes)

	in.Informers.Start(in.Context.Done())
	customInformers.Start(in.Context.Done())
	in.Run()
	in.plugins, err = scheduler.Plugins(in.profile)
	if err = cmp.Or(in.unservedRequest(), err, in.Scheduler.WaitForHandlersSync(in.Context)); err != nil {
		in.Stop()
		return nil, err
	}
	return in, nil
}

// startOnCopy starts a scheduler on a copy of a server's objects, without the pods for which leaveOut is true. The pending pods are
// created last, and stay pending writes until the caller delivers them. prepare, if set, is called with the copy first.
func (s setup) startOnCopy(original *apiserver.Server, leaveOut func(*v1.Pod) bool, prepare func(*apiserver.Server)) (*instance, error) {
	server := original.Copy()
	var pending []*v1.Pod
	for _, pod := range podsOf(server) {
		if leaveOut(pod) {
			server.Remove(pods.Resource, pod)
		} else if pod.Spec.NodeName == "" {
			server.Remove(pods.Resource, pod)
			pending = append(pending, pod)
		}
	}
	server.DropPending()
	if prepare != nil {
		prepare(server)
	}
	in, err := s.start(server)
	if err != nil {
		return nil, err
	}
	for _, pod := range pending {
		if err := server.Create(pods.Resource, apiserver.Clone(pod)); err != nil {
			in.Stop()
			return nil, err
		}
	}
	return in, nil
}

func podsOf(server *apiserver.Server) []*v1.Pod {
	return apiserver.Stored[*v1.Pod](server, pods.Resource)
}

// unservedRequest returns an error if a plugin has used a resource that the server does not know, or a request that it lacks.
func (in *instance) unservedRequest() error {
	if request := in.server.Unsupported(); request != "" {
		return fmt.Errorf("a plugin sent a request that the suite's API server does not support, so its effect cannot be checked: %s", request)
	}
	if unserved := in.server.Unserved(); unserved != nil {
		return fmt.Errorf("a plugin uses the resource %s, which the suite does not know; add it to Suite.Resources", eventResource(*unserved))
	}
	return nil
}

// assumed reports whether the scheduler's cache holds the pod as assumed: placed on a node, but not yet bound.
func (in *instance) assumed(pod *v1.Pod) bool {
	assumed, err := in.Scheduler.Cache.IsAssumedPod(pod)
	return err == nil && assumed
}

// stop ends the scheduler. A pod that waits at Permit must be rejected first, because that wait ignores the context.
func (in *instance) stop() {
	for _, pod := range in.reserved.all() {
		in.profile.RejectWaitingPod(pod.UID)
	}
	in.Stop()
}
