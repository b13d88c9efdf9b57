package scheduler

import (
	"context"
	"reflect"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/events"
	"k8s.io/component-base/version"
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

// Never is a duration longer than any trace.
const Never = 365 * 24 * time.Hour

// NewServer returns an in-memory API server that behaves like this release's, with the global feature gates.
func NewServer(options apiserver.Options) *apiserver.Server {
	options.Version = "v" + version.DefaultKubeBinaryVersion + ".0"
	options.BindingCopiesLabels = feature.DefaultFeatureGate.Enabled(features.PodTopologyLabelsAdmission)
	options.BindingClearsNomination = feature.DefaultFeatureGate.Enabled(features.ClearingNominatedNodeNameAfterBinding)
	return apiserver.New(options)
}

// Harness is a real kube-scheduler whose scheduling loop does not run. Call Scheduler.ScheduleOne for each attempt.
type Harness struct {
	Scheduler *scheduler.Scheduler
	// Context is the context to pass to ScheduleOne. [Harness.Stop] cancels it.
	Context context.Context
	// Informers is the scheduler's informer factory. It is not started, so that the caller can choose which informers run, and when.
	Informers      informers.SharedInformerFactory
	cancel         context.CancelFunc
	restoreGlobals func()
}

// HarnessOptions configure [NewHarness].
type HarnessOptions struct {
	Config target.Config
	// Client returns the scheduler's client, which should stop working when the context ends.
	Client func(context.Context) kubernetes.Interface
	// Informers, if set, returns the scheduler's informer factory. The default is [NewInformers] on the scheduler's client.
	Informers func(context.Context) informers.SharedInformerFactory
	// CustomInformers may be nil if no plugin registers for a custom resource.
	CustomInformers dynamicinformer.DynamicSharedInformerFactory
	// Options are passed to scheduler.New after the options derived from Config.Settings, and so override them.
	Options []scheduler.Option
}

// NewHarness constructs a scheduler inside a synctest bubble. Start its informers, call [Harness.Run], and finally [Harness.Stop].
func NewHarness(opts HarnessOptions) (_ *Harness, err error) {
	h, settings := &Harness{}, opts.Config.Settings
	h.Context, h.cancel = context.WithCancel(klog.NewContext(context.Background(), kube.NewLogger(opts.Config)))
	client := opts.Client(h.Context)
	if opts.Informers != nil {
		h.Informers = opts.Informers(h.Context)
	} else {
		h.Informers = NewInformers(client)
	}
	h.restoreGlobals = replaceNeverStop(h.Context.Done())
	options := append([]scheduler.Option{
		scheduler.WithParallelism(1),
		scheduler.WithPodInitialBackoffSeconds(int64(settings.InitialBackoff / time.Second)),
		scheduler.WithPodMaxBackoffSeconds(int64(settings.MaxBackoff / time.Second)),
		scheduler.WithPodMaxInUnschedulablePodsDuration(settings.MaxUnschedulable),
	}, opts.Options...)
	h.Scheduler, err = scheduler.New(withoutMetrics{h.Context}, client, h.Informers, opts.CustomInformers, discardEvents[profile.RecorderFactory](), options...)
	if err != nil {
		h.cancel()
		h.restoreGlobals()
		return nil, err
	}
	h.Scheduler.StopEverything = h.Context.Done()
	return h, nil
}

// discardEvents returns a factory of event recorders that drop every event. It is generic because their interface changed in 1.36.
func discardEvents[Factory ~func(string) Recorder, Recorder any]() Factory {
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
	h.restoreGlobals()
	unsubscribeDebugger()
}

// NewInformers returns the informer factory that kube-scheduler uses, which leaves out finished pods.
func NewInformers(client kubernetes.Interface) informers.SharedInformerFactory {
	return CallWithWhatFits(reflect.ValueOf(scheduler.NewInformerFactory), reflect.ValueOf(client))[0].Interface().(informers.SharedInformerFactory)
}

// Plugins returns the plugins of a profile by name.
func Plugins(profile framework.Framework) (map[string]NamedPlugin, error) {
	field, err := unexportedField(reflect.ValueOf(profile), "pluginsMap")
	if err != nil {
		return nil, err
	}
	plugins := map[string]NamedPlugin{}
	for name, plugin := range field.Seq2() {
		plugins[name.String()] = plugin.Interface().(NamedPlugin)
	}
	return plugins, nil
}

// Factory returns a plugin factory that calls newPlugin, and ignores the plugin's arguments and handle.
// It works in every supported release, although the Handle and Plugin interfaces moved to another package in 1.35.
func Factory(newPlugin func() NamedPlugin) frameworkruntime.PluginFactory {
	return factoryLike(frameworkruntime.PluginFactory(nil), newPlugin)
}

// NamedPlugin has the methods of the scheduler's Plugin interface, whose import path differs between releases.
type NamedPlugin interface{ Name() string }

func factoryLike[Handle, Plugin any](_ func(context.Context, runtime.Object, Handle) (Plugin, error), newPlugin func() NamedPlugin) func(context.Context, runtime.Object, Handle) (Plugin, error) {
	return func(context.Context, runtime.Object, Handle) (Plugin, error) { return newPlugin().(Plugin), nil }
}

// AroundFailures makes the scheduler call wrapper for each failed attempt. wrapper must call handle, which is the real failure handler.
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
