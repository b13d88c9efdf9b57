package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/apis/config/scheme"
	"k8s.io/kubernetes/pkg/scheduler/apis/config/validation"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/target"
)

// suite says which plugins to check. Its zero value checks the default ones of Kubernetes.
type suite struct {
	// Plugins are your own, by name. If there are any, only they are blamed.
	Plugins frameworkruntime.Registry
	// Config is a KubeSchedulerConfiguration. The flag --config beats it.
	Config string
}

func (s suite) target() target.Target {
	// The scheduler subscribes to a signal, and a process's first subscription cannot be made in virtual time.
	subscription := make(chan os.Signal, 1)
	signal.Notify(subscription, syscall.SIGHUP)
	signal.Stop(subscription)
	return target.Target{
		New:      func(cfg target.Config) (target.Queue, error) { return newCluster(s, cfg) },
		Features: featureGates(),
		Traits:   target.Traits{WholeSeconds: true},
		Steps:    stepsOf(s.kinds(), themes),
	}
}

func (s suite) kinds() []*kind {
	return slices.Concat(coreKinds, storageKinds, deviceKinds)
}

// blames reports whether a plugin is among those that are checked.
func (s suite) blames(plugin string) bool {
	return plugin != vetoName && (len(s.Plugins) == 0 || s.Plugins[plugin] != nil)
}

const defaultConfig = `{"apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration"}`

// profile returns the first profile of the configuration. Its defaults depend on the feature gates, so those must be set.
func (s suite) profile(given string) (profile config.KubeSchedulerProfile, err error) {
	decoded, err := runtime.Decode(scheme.Codecs.UniversalDecoder(), []byte(cmp.Or(given, s.Config, defaultConfig)))
	if err != nil {
		return profile, fmt.Errorf("the scheduler's configuration: %w", err)
	}
	c, ok := decoded.(*config.KubeSchedulerConfiguration)
	switch {
	case !ok:
		return profile, fmt.Errorf("the scheduler's configuration is a %T, not a KubeSchedulerConfiguration", decoded)
	case len(c.Extenders) > 0:
		return profile, errors.New("the scheduler's configuration has extenders, which the suite does not call; take them out")
	}
	c.APIVersion = "kubescheduler.config.k8s.io/v1"
	if err := validation.ValidateKubeSchedulerConfiguration(c); err != nil {
		return profile, fmt.Errorf("the scheduler's configuration: %w", err)
	}
	profile = c.Profiles[0]
	// Scores refuse no pod, and break ties at random.
	none := config.PluginSet{Disabled: []config.Plugin{{Name: "*"}}}
	profile.Plugins.PreScore, profile.Plugins.Score = none, none
	profile.Plugins.MultiPoint.Enabled = append(profile.Plugins.MultiPoint.Enabled, config.Plugin{Name: vetoName})
	return profile, nil
}
