package plugintest

import (
	"context"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/cache"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

type (
	gate interface {
		PreEnqueue(context.Context, *v1.Pod) *fwk.Status
	}
	// preFilter returns the nodes that a plugin allows, or nil for all.
	preFilter func(context.Context, fwk.CycleState, *v1.Pod, []fwk.NodeInfo) (sets.Set[string], *fwk.Status)
)

// dryRun asks the real plugins about a pod, and changes nothing but the scheduler's snapshot.
type dryRun struct {
	*instance
	gates      map[string]gate
	preFilters map[string]preFilter
	// filters names the plugins that have a PreFilter or a Filter.
	filters sets.Set[string]
}

func newDryRun(in *instance) dryRun {
	d := dryRun{instance: in, gates: map[string]gate{}, preFilters: map[string]preFilter{}, filters: sets.New[string]()}
	for _, plugin := range in.profile.PreEnqueuePlugins() {
		d.gates[plugin.Name()] = plugin
	}
	enabled := in.profile.ListPlugins()
	for _, plugin := range slices.Concat(enabled.PreFilter.Enabled, enabled.Filter.Enabled) {
		d.filters.Insert(plugin.Name)
	}
	for _, plugin := range in.profile.EnqueueExtensions() {
		pre := preFilterOf(in.profile.RunPreFilterPlugins, plugin)
		if pre != nil && enables(enabled.PreFilter, plugin.Name()) {
			d.preFilters[plugin.Name()] = pre
		}
	}
	return d
}

// nodes brings the snapshot up to date, as an attempt does, and returns its nodes.
func (d dryRun) nodes() []fwk.NodeInfo {
	snapshot := d.profile.SnapshotSharedLister().(*cache.Snapshot)
	if err := d.Scheduler.Cache.UpdateSnapshot(klog.FromContext(d.Context), snapshot); err != nil {
		klog.FromContext(d.Context).Error(err, "updating the snapshot for a dry run")
	}
	nodes, _ := snapshot.List() // It reads a slice.
	return nodes
}

// judge returns a plugin's answer for one node.
type judge func(fwk.NodeInfo) *fwk.Status

func always(status *fwk.Status) judge { return func(fwk.NodeInfo) *fwk.Status { return status } }

// alone asks one plugin, whatever the others would say.
func (d dryRun) alone(plugin string, pod *v1.Pod, nodes []fwk.NodeInfo) judge {
	state := framework.NewCycleState()
	var allowed sets.Set[string]
	if pre := d.preFilters[plugin]; pre != nil {
		var status *fwk.Status
		allowed, status = pre(d.Context, state, pod, nodes)
		if !status.IsSuccess() {
			return always(status)
		}
	}
	state.SetSkipFilterPlugins(d.filters.Clone().Delete(plugin))
	return d.filter(state, pod, allowed)
}

// together asks all the plugins that an attempt would, up to Reserve.
func (d dryRun) together(pod *v1.Pod) judge {
	for _, gate := range d.gates {
		if status := gate.PreEnqueue(d.Context, pod); !status.IsSuccess() {
			return always(status)
		}
	}
	state := framework.NewCycleState()
	allowed, status, _ := d.profile.RunPreFilterPlugins(d.Context, state, pod)
	if !status.IsSuccess() {
		return always(status)
	}
	return d.filter(state, pod, allowedNodes(allowed))
}

func (d dryRun) filter(state fwk.CycleState, pod *v1.Pod, allowed sets.Set[string]) judge {
	return func(node fwk.NodeInfo) *fwk.Status {
		if allowed != nil && !allowed.Has(node.Node().Name) {
			return fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "node is ruled out")
		}
		return d.profile.RunFilterPluginsWithNominatedPods(d.Context, state, pod, node)
	}
}
