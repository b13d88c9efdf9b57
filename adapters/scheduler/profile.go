package scheduler

import (
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// profilesOf returns scheduler profiles with only the fake plugins, PrioritySort and DefaultBinder, and a registry of the fake plugins.
func profilesOf(m Minor, all []target.Profile, s *script) (profiles []config.KubeSchedulerProfile, _ frameworkruntime.Registry) {
	enable := func(set *config.PluginSet, name string) { set.Enabled = append(set.Enabled, config.Plugin{Name: name}) }
	plugins, registry := &config.Plugins{}, frameworkruntime.Registry{}
	enable(&plugins.QueueSort, names.PrioritySort)
	enable(&plugins.Bind, names.DefaultBinder)
	enable(&plugins.PreFilter, trace.FitPlugin.String())
	enable(&plugins.PreBind, trace.FitPlugin.String())
	enable(&plugins.PostBind, trace.FitPlugin.String())
	for i, p := range all[0].Plugins {
		// The scheduler calls a factory once for each profile, in order, so each call takes the next profile's fake plugin.
		next := all
		registry[p.Name] = Factory(func() NamedPlugin {
			defer func() { next = next[1:] }()
			return m.Plugin(Scripted{kube.Plugin{Fake: next[0].Plugins[i], Minor: m.Queue}, s})
		})
		enable(&plugins.Filter, p.Name)
		if p.Gate != nil {
			enable(&plugins.PreEnqueue, p.Name)
		}
	}
	for _, profile := range all {
		profiles = append(profiles, config.KubeSchedulerProfile{SchedulerName: profile.Name, Plugins: plugins})
	}
	return profiles, registry
}
