package plugintest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	configscheme "k8s.io/kubernetes/pkg/scheduler/apis/config/scheme"
	"k8s.io/kubernetes/pkg/scheduler/apis/config/validation"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
)

const (
	configVersion = "kubescheduler.config.k8s.io/v1"
	defaultConfig = `{"apiVersion": "` + configVersion + `", "kind": "KubeSchedulerConfiguration"}`
)

// registry returns the out-of-tree plugins: the user's plugins and the suite's veto plugin.
func (s Suite) registry() frameworkruntime.Registry {
	registry := frameworkruntime.Registry{
		vetoName: scheduler.Factory(func() scheduler.NamedPlugin { return veto{} }),
	}
	maps.Copy(registry, s.Others)
	maps.Copy(registry, s.Plugins)
	return registry
}

// profileCache keeps the profile for each configuration and set of feature gates, so that a configuration is not parsed for each trace.
type profileCache map[string]config.KubeSchedulerProfile

func (cache profileCache) of(s Suite, cfg target.Config) (config.KubeSchedulerProfile, error) {
	key := fmt.Sprint(cfg.Features, cfg.Scheduler)
	if profile, known := cache[key]; known {
		return profile, nil
	}
	profile, err := s.profile(cfg.Scheduler)
	if err == nil {
		cache[key] = profile
	}
	return profile, err
}

// profile returns the first profile of the given configuration, of Suite.Config, or of the default configuration.
// Set the feature gates first, because the default plugins depend on them.
func (s Suite) profile(given string) (profile config.KubeSchedulerProfile, err error) {
	text, added := cmp.Or(given, s.Config), []string{vetoName}
	if text == "" {
		text, added = defaultConfig, slices.Sorted(maps.Keys(s.registry()))
	}
	c, err := readConfig(text)
	if err != nil {
		return profile, fmt.Errorf("invalid scheduler configuration: %w", err)
	}
	profile = c.Profiles[0]
	// Disable scoring. It rejects no pod, and it breaks ties at random, which would make a replay nondeterministic.
	none := config.PluginSet{Disabled: []config.Plugin{{Name: "*"}}}
	profile.Plugins.PreScore, profile.Plugins.Score = none, none
	for _, name := range append(added, reservationsName) {
		profile.Plugins.MultiPoint.Enabled = append(profile.Plugins.MultiPoint.Enabled, config.Plugin{Name: name})
	}
	for name := range s.Plugins {
		if !slices.Contains(profile.Plugins.Names(), name) && !enables(profile.Plugins.MultiPoint, name) {
			return profile, fmt.Errorf("the first profile of the scheduler configuration does not enable %s, or enables it only for scoring", name)
		}
	}
	return profile, nil
}

func enables(point config.PluginSet, plugin string) bool {
	return slices.ContainsFunc(point.Enabled, func(p config.Plugin) bool { return p.Name == plugin })
}

func readConfig(text string) (*config.KubeSchedulerConfiguration, error) {
	decoded, err := runtime.Decode(configscheme.Codecs.UniversalDecoder(), []byte(text))
	if err != nil {
		return nil, err
	}
	c, ok := decoded.(*config.KubeSchedulerConfiguration)
	switch {
	case !ok:
		return nil, fmt.Errorf("want a KubeSchedulerConfiguration, got a %T", decoded)
	case len(c.Extenders) > 0:
		return nil, errors.New("the suite does not support extenders; remove them")
	}
	c.APIVersion = configVersion
	if err := validation.ValidateKubeSchedulerConfiguration(c); err != nil {
		return nil, err
	}
	return c, nil
}
