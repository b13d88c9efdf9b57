package conformance

import (
	"os"
	"os/signal"
	"syscall"

	"k8s.io/kubernetes/pkg/scheduler"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/target"
)

// suite says which plugins to check. Its zero value checks the default ones of Kubernetes.
type suite struct {
	// Plugins are your own, by name. If there are any, only they are blamed.
	Plugins frameworkruntime.Registry
	// Others are plugins that the profile needs, and that are not blamed.
	Others frameworkruntime.Registry
	// Config is a KubeSchedulerConfiguration. The flag --config beats it.
	// Without either, your plugins run beside the default ones.
	Config string

	// Resources are the further kinds of object that your plugins read.
	Resources []custom
	// These are what your plugins read of pods and nodes, each as in "example.com/team=red|blue".
	PodLabels, PodAnnotations, NodeLabels []string

	// Stateful says that a PreEnqueue, PreFilter or Filter of yours changes something. There is
	// then no dry run: after each step, time passes and the pods that your plugins refused are activated.
	Stateful bool
	// Leaks says that a plugin starts goroutines that never end. Skip the rule crash/leak too.
	Leaks bool
	// Options go to the scheduler's constructor, and Adjust may change what that returns.
	Options []scheduler.Option
	Adjust  func(*scheduler.Scheduler)
}

func (s suite) target() target.Target {
	// The scheduler subscribes to a signal, and a process's first subscription cannot be made in virtual time.
	subscription := make(chan os.Signal, 1)
	signal.Notify(subscription, syscall.SIGHUP)
	signal.Stop(subscription)

	kinds, err := s.kinds()
	if err != nil {
		return target.Target{New: func(target.Config) (target.Queue, error) { return nil, err }}
	}
	served := catalogOf(kinds)
	return target.Target{
		New:      func(cfg target.Config) (target.Queue, error) { return newCluster(s, kinds, served, cfg) },
		Features: featureGates(),
		Traits:   target.Traits{WholeSeconds: true},
		Steps:    stepsOf(kinds, append(s.ownThemes(kinds), themes...)),
	}
}

// blames reports whether a plugin is among those that are checked.
func (s suite) blames(plugin string) bool {
	return plugin != vetoName && s.Others[plugin] == nil && (len(s.Plugins) == 0 || s.Plugins[plugin] != nil)
}
