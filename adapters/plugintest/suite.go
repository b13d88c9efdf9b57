// Package plugintest checks kube-scheduler plugins inside a real scheduler, on an API server in memory and in virtual time.
//
//	func TestConform(t *testing.T) {
//		plugintest.Check(t, plugintest.Suite{
//			Plugins:   frameworkruntime.Registry{myplugin.Name: myplugin.New},
//			PodLabels: []string{"example.com/team=red|blue"},
//		})
//	}
//
// Random traces create, change and delete pods, nodes and the other objects that plugins read.
// After each step, the rule plugin/wake looks for a pod that could be scheduled and that nothing has woken.
//
// The package builds against Kubernetes 1.34 to 1.38, and uses the version in your go.mod.
// It sets the process's feature gates, metrics and klog logger, so keep the test in a package of its own.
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

// Suite says which plugins to check. Its zero value checks the default plugins of Kubernetes.
type Suite struct {
	// Plugins are your own plugins, by name. If there are any, findings blame only these.
	Plugins frameworkruntime.Registry
	// Others are plugins that the profile needs, and that findings never blame.
	Others frameworkruntime.Registry
	// Config is the text of a KubeSchedulerConfiguration, of which the first profile is used. The flag --config overrides it.
	// Without either, your plugins run beside the default plugins.
	Config string

	// Resources are the other kinds of object that your plugins read, such as custom resources.
	Resources []Resource
	// These are what your plugins read of pods and nodes, each with a few values: "example.com/team=red|blue".
	// A step may also leave the label or annotation out.
	PodLabels, PodAnnotations, NodeLabels []string

	// Stateful says that your PreEnqueue, PreFilter or Filter has side effects, so the suite must not call it for a dry run.
	// After each step the suite then lets time pass, and activates the pods that your plugins refused. That is slower.
	Stateful bool
	// Leaks says that a plugin starts goroutines that never end. Pass props.Skip("crash/leak") too.
	Leaks bool
	// Options go to the scheduler's constructor, and Adjust may change the scheduler that it returns.
	Options []kubescheduler.Option
	Adjust  func(*kubescheduler.Scheduler)
}

// Check runs the suite as a test. [props.Check] describes the flags and the options.
func Check(t *testing.T, suite Suite, options ...props.Option) {
	t.Helper()
	props.Check(t, suite.Target(), options...)
}

// Fuzz runs the suite under Go's fuzzer, as [fuzz.Run] does.
func Fuzz(f *testing.F, suite Suite, options ...props.Option) {
	f.Helper()
	fuzz.Run(f, suite.Target(), options...)
}

// Target returns the suite as a target, for the other functions of package props. If a declaration is wrong, constructing the target fails.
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

// blames reports whether a plugin is among those that are checked.
func (s Suite) blames(plugin string) bool {
	return plugin != vetoName && s.Others[plugin] == nil && (len(s.Plugins) == 0 || s.Plugins[plugin] != nil)
}
