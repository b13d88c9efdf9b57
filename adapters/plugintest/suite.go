// Package plugintest finds bugs in kube-scheduler plugins: pods that nothing wakes, state that drifts, capacity that is given away
// twice, and loops. It runs your plugins in a real scheduler, against an in-memory API server and in virtual time.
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
// Random traces create, change and delete pods, nodes, namespaces, and storage and DRA objects. They also delay watches, handlers
// and attempts, make writes fail, and restart the scheduler. A node has 1, 2 or 4 CPUs, and a pod requests up to 3. Declare in the
// [Suite] whatever else your plugins read, with values that make them accept some pods and reject others. If either is too rare,
// the run is inconclusive.
//
//   - plugin/wake: once the scheduler is at rest, no parked pod could be placed.
//   - cluster/restart: each plugin answers as it would in a scheduler that had just started on the same objects.
//   - cluster/capacity: a pod is bound only where there is room for it, counting the pods whose bindings are in flight.
//   - cluster/settle: with no new input, the scheduler comes to rest.
//   - cluster/preemption: the pod that is deleted is the victim that was chosen.
//   - cluster/invariant: the functions in [Suite.Invariants] return no error.
//
// docs/plugins.md in this module says how each rule decides, and how to read its findings. Score plugins, extenders and all
// profiles but the first are left out.
//
// # The API server
//
// The handle's ClientSet, and a client built from its KubeConfig, reach the same in-memory server. The server has no admission or
// server-side apply, and your own controllers do not run. A request that the server lacks makes the run inconclusive.
package plugintest

import (
	"slices"
	"testing"

	kubescheduler "k8s.io/kubernetes/pkg/scheduler"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/adapters/kube"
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
	// PodRequests declares the resources that your plugins count, each with the amounts that a pod may request, as in
	// "example.com/gpu=1|2". NodeCapacity declares what a node may have of each. A new node gets the first value, so make it large.
	PodRequests, NodeCapacity []string

	// Invariants holds your own checks by name. Each is called whenever the scheduler is at rest, and an error is a finding.
	// Steps change objects freely: they may lower a quota below its use, or create a pod that is already bound.
	Invariants map[string]func(Objects) error

	// Stateful must be set if your PreEnqueue, PreFilter or Filter has side effects. The suite then makes no dry runs during a
	// trace, and activates the rejected pods after each step instead. That is slower, and misses a bug that needs several writes to show.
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
	scheduler.PrepareGlobals()
	declared, err := s.declare()
	if err != nil {
		return target.Target{System: &target.SystemSpec{New: func(target.Config) (target.System, error) { return nil, err }}}
	}
	profiles := profileCache{}
	start := func(cfg target.Config) (target.System, error) {
		if err := kube.PrepareProcess(withGangScheduling(cfg.Features)); err != nil {
			return nil, err
		}
		profile, err := profiles.of(s, cfg)
		if err != nil {
			return nil, err
		}
		return newCluster(setup{s, cfg, profile}, declared)
	}
	checked := slices.DeleteFunc(slices.Clone(rules), func(rule target.Rule[target.System]) bool {
		return rule.Name == invariantRule.Name && len(s.Invariants) == 0 || rule.Name == gangRule.Name && (podGroupKind.Empty() || len(s.Plugins) > 0)
	})
	return target.Target{
		System:   &target.SystemSpec{New: start, Rules: checked, Minimums: s.minimums(), Corpus: corpus.Plugins()},
		Features: kube.FeatureGates(),
		Traits:   target.Traits{WholeSeconds: true},
		Steps:    declared.steps(),
	}
}

// firstUnderTest returns what to blame for a violation that names no plugin: the first of the suite's Plugins, or the scheduler.
func (s Suite) firstUnderTest() string {
	if len(s.Plugins) == 0 {
		return theScheduler
	}
	return s.underTest()[0]
}

// mayBlame reports whether a plugin is under test, so that a finding may blame it.
func (s Suite) mayBlame(plugin string) bool {
	return plugin != vetoName && plugin != reservationsName && s.Others[plugin] == nil && (len(s.Plugins) == 0 || s.Plugins[plugin] != nil)
}
