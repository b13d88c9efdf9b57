// Package plugintest finds missed wake-ups in kube-scheduler plugins: a pod that stays unschedulable although it would now fit,
// usually because of a missing entry in EventsToRegister or a wrong QueueingHint. It runs your plugins in a real scheduler,
// against an in-memory API server and in virtual time.
//
//	func TestConform(t *testing.T) {
//		plugintest.Check(t, plugintest.Suite{
//			Plugins:   frameworkruntime.Registry{myplugin.Name: myplugin.New},
//			PodLabels: []string{"example.com/team=red|blue"},
//		})
//	}
//
// The package builds against Kubernetes 1.34 to 1.38, and uses the version in your go.mod.
// It changes the global feature gates, metrics and klog logger, so keep the test in a package of its own.
//
// # What is checked
//
// Random traces create, change and delete pods, nodes, namespaces, and storage and DRA objects, and delay watches and attempts. A
// node has 1, 2 or 4 CPUs, and a pod requests up to 3. Declare in the [Suite] whatever else your plugins read, with values that
// make them reject some pods. If they reject fewer than one pod in ten traces, the run is inconclusive.
//
// After each step, the rule plugin/wake calls PreEnqueue, PreFilter and Filter in a dry run, to find a parked pod that fits. It
// then waits as long as the scheduler's periodic flush would take, and activates the pod. Only a pod that then gets bound is
// reported. Score plugins, extenders, pod groups and all profiles but the first are left out.
//
// # Reading a finding
//
// A finding's id is plugin/wake:PLUGIN.CHANGE, sometimes followed by .REASON. CHANGE is the write that should have woken the pod,
// such as NodeAdd, AssignedPodDelete or TargetPodLabel (the target pod is the stranded pod itself). The message gives the cause:
//
//   - "is not registered for": add the event to EventsToRegister.
//   - "returned QueueSkip": correct the hint. REASON is "namespace-selector", or a few words of the plugin's rejection message.
//   - "the scheduler sent no event": the scheduler's event handlers ignore a change that the plugin depends on.
//   - "was not retried" (REASON is "stale"): the plugin's own informer lagged. Activate the pod from that informer's handler.
//
// # The API server
//
// A client built from the handle's KubeConfig reaches the same in-memory server. The server supports discovery, selectors,
// watches, patches and conflicts, but not admission, eviction or server-side apply. Your own controllers do not run.
package plugintest

import (
	"testing"

	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

// Suite says which plugins to check, and which objects they read. The zero value checks the default plugins of Kubernetes.
type Suite struct {
	// Plugins maps the name of each plugin under test to its factory. If it is not empty, findings blame only these plugins.
	Plugins frameworkruntime.Registry
	// Others holds further out-of-tree plugins that the profile needs. They run, but findings never blame them.
	Others frameworkruntime.Registry
	// Config is a KubeSchedulerConfiguration in YAML or JSON. Only its first profile runs, and it must enable the Plugins.
	// conform's --config flag overrides Config. With neither, Plugins and Others run together with the default plugins.
	// To pass arguments to your plugin, import the package that registers their type with the scheduler's scheme.
	Config string

	// Resources declares the other kinds of object that your plugins read. Steps write no objects of an undeclared kind.
	Resources []Resource
	// PodLabels, PodAnnotations and NodeLabels declare the keys that your plugins read, each with two or three values, as in
	// "example.com/team=red|blue". Steps set a key to one of its values, or remove it.
	PodLabels, PodAnnotations, NodeLabels []string

	// Stateful must be set if your PreEnqueue, PreFilter or Filter has side effects. The suite then makes no dry runs, and
	// activates the rejected pods after each step instead. That is slower, and misses a bug that needs several writes to show.
	Stateful bool
	// Leaks must be set if a plugin starts goroutines that outlive its context. Also pass the option props.Skip("crash/leak").
	Leaks bool
	// Options are passed to scheduler.New after the suite's own options.
	Options []kubescheduler.Option
	// Adjust, if set, may modify each new scheduler before it starts, for example to replace SchedulePod.
	Adjust func(*kubescheduler.Scheduler)
}

// Check replays the corpus and then runs random traces. It fails the test for each new finding, and saves the shrunk trace.
// [props.Check] describes the options, and the flags that set the number of traces and the seed.
func Check(t *testing.T, suite Suite, options ...props.Option) {
	t.Helper()
	props.Check(t, suite.Target(), options...)
}

// Fuzz is like [Check], but Go's fuzzer chooses the traces. See [fuzz.Run].
func Fuzz(f *testing.F, suite Suite, options ...props.Option) {
	f.Helper()
	fuzz.Run(f, suite.Target(), options...)
}

// Target returns the suite as a target, for the other functions of package props. An invalid Suite is reported when the target starts.
func (s Suite) Target() target.Target {
	scheduler.PrepareSignals()
	declared, err := s.declare()
	if err != nil {
		return target.Target{System: &target.SystemSpec{New: func(target.Config) (target.System, error) { return nil, err }}}
	}
	kinds, catalog := map[string]objects.AnyKind{}, apiserver.NewCatalog()
	for _, kind := range declared.kinds {
		d := kind.Describe()
		kinds[d.Step] = kind
		catalog.Add(d.Resource, d.Example)
	}
	return target.Target{
		System: &target.SystemSpec{
			New:    func(cfg target.Config) (target.System, error) { return newCluster(s, kinds, catalog, cfg) },
			Rules:  rules,
			Corpus: corpus.Plugins(),
		},
		Features: kube.FeatureGates(),
		Traits:   target.Traits{WholeSeconds: true},
		Steps:    stepsOf(declared.kinds, declared.themes),
	}
}

// mayBlame reports whether a plugin is under test, so that a finding may blame it.
func (s Suite) mayBlame(plugin string) bool {
	return plugin != vetoName && s.Others[plugin] == nil && (len(s.Plugins) == 0 || s.Plugins[plugin] != nil)
}
