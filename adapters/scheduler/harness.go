package scheduler

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/events"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/features"
	"k8s.io/kubernetes/pkg/scheduler"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"
	"k8s.io/kubernetes/pkg/scheduler/profile"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
)

// Never is longer than any trace. It is also the informers' resync period: with
// no resync at all, those of 1.34 wait on a global channel, which stops virtual time.
const Never = 365 * 24 * time.Hour

// PrepareSignals must be called outside virtual time, before the first [NewHarness].
// The scheduler subscribes to a signal, and a process's first subscription cannot be made in virtual time.
func PrepareSignals() {
	subscription := make(chan os.Signal, 1)
	signal.Notify(subscription, syscall.SIGHUP)
	signal.Stop(subscription)
}

// NewServer returns an API server that follows the process's feature gates.
func NewServer(options apiserver.Options) *apiserver.Server {
	options.BindingClearsNomination = feature.DefaultFeatureGate.Enabled(features.ClearingNominatedNodeNameAfterBinding)
	return apiserver.New(options)
}

// Harness is a kube-scheduler without its scheduling loop. Its user calls ScheduleOne for each attempt.
type Harness struct {
	Scheduler *scheduler.Scheduler
	// Context is the scheduler's own, under which each of its cycles runs.
	Context context.Context
	// Informers is not started, so that the user can choose which informers run, and in which order.
	Informers informers.SharedInformerFactory
	cancel    context.CancelFunc
}

// HarnessOptions say how to construct a scheduler.
type HarnessOptions struct {
	Config target.Config
	// Client returns the scheduler's client, which should stop working when the context ends.
	Client func(context.Context) kubernetes.Interface
	// CustomInformers may be nil if no plugin registers for a custom resource.
	CustomInformers dynamicinformer.DynamicSharedInformerFactory
	// Options are passed to the scheduler's constructor, after those for the trace's settings.
	Options []scheduler.Option
}

// NewHarness constructs a scheduler. Call [Harness.Run] once its informers are started, and [Harness.Stop] at the end.
func NewHarness(opts HarnessOptions) (_ *Harness, err error) {
	h, settings := &Harness{}, opts.Config.Settings
	h.Context, h.cancel = context.WithCancel(klog.NewContext(context.Background(), kube.NewLogger(opts.Config)))
	client := opts.Client(h.Context)
	h.Informers = informers.NewSharedInformerFactory(client, Never)
	options := append([]scheduler.Option{
		scheduler.WithParallelism(1),
		scheduler.WithPodInitialBackoffSeconds(int64(settings.InitialBackoff / time.Second)),
		scheduler.WithPodMaxBackoffSeconds(int64(settings.MaxBackoff / time.Second)),
		scheduler.WithPodMaxInUnschedulablePodsDuration(settings.MaxUnschedulable),
	}, opts.Options...)
	h.Scheduler, err = scheduler.New(withoutMetrics{h.Context}, client, h.Informers, opts.CustomInformers, silent[profile.RecorderFactory](), options...)
	if err != nil {
		h.cancel()
		return nil, err
	}
	h.Scheduler.StopEverything = h.Context.Done()
	return h, nil
}

// silent returns a factory of recorders that drop every event. It is generic because their interface changed in 1.36.
func silent[Factory ~func(string) Recorder, Recorder any]() Factory {
	return func(string) Recorder { return any(&events.FakeRecorder{}).(Recorder) }
}

// Run starts the scheduler's queue and its API dispatcher, and waits until everything is at rest.
func (h *Harness) Run() {
	h.Scheduler.SchedulingQueue.Run(klog.FromContext(h.Context))
	if dispatcher := h.Scheduler.APIDispatcher; dispatcher != nil {
		dispatcher.Run(klog.FromContext(h.Context))
	}
	synctest.Wait()
}

// Stop ends the scheduler's goroutines, and closes its plugins.
func (h *Harness) Stop() {
	h.cancel()
	synctest.Wait()
	if dispatcher := h.Scheduler.APIDispatcher; dispatcher != nil {
		dispatcher.Close()
	}
	h.Scheduler.SchedulingQueue.Close()
	if err := h.Scheduler.Profiles.Close(); err != nil {
		klog.FromContext(h.Context).Error(err, "closing the plugins")
	}
	synctest.Wait()
}

// Factory returns a plugin factory that ignores its arguments and its handle.
// It is generic because the interfaces of a handle and a plugin moved to another package in 1.35.
func Factory(newPlugin func() NamedPlugin) frameworkruntime.PluginFactory {
	return factoryLike(frameworkruntime.PluginFactory(nil), newPlugin)
}

// NamedPlugin is the scheduler's plugin interface.
type NamedPlugin interface{ Name() string }

func factoryLike[Handle, Plugin any](_ func(context.Context, runtime.Object, Handle) (Plugin, error), newPlugin func() NamedPlugin) func(context.Context, runtime.Object, Handle) (Plugin, error) {
	return func(context.Context, runtime.Object, Handle) (Plugin, error) { return newPlugin().(Plugin), nil }
}

// AroundFailures wraps the scheduler's failure handler. The wrapper must call handle.
func (h *Harness) AroundFailures(wrapper func(entry *framework.QueuedPodInfo, status *fwk.Status, handle func())) {
	h.Scheduler.FailureHandler = around(h.Scheduler.FailureHandler, wrapper)
}

// failureHandler is generic because NominatingInfo moved to another package in 1.35.
type failureHandler[Nominating any] = func(context.Context, framework.Framework, *framework.QueuedPodInfo, *fwk.Status, Nominating, time.Time)

func around[Nominating any](next failureHandler[Nominating], wrapper func(*framework.QueuedPodInfo, *fwk.Status, func())) failureHandler[Nominating] {
	return func(ctx context.Context, profile framework.Framework, entry *framework.QueuedPodInfo, status *fwk.Status, nominating Nominating, start time.Time) {
		wrapper(entry, status, func() { next(ctx, profile, entry, status, nominating, start) })
	}
}
