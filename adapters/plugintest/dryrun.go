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
	// preFilter is a plugin's PreFilter. It returns the names of the nodes that the plugin allows, or nil for all nodes.
	preFilter func(context.Context, fwk.CycleState, *v1.Pod, []fwk.NodeInfo) (sets.Set[string], *fwk.Status)
)

// dryRun calls the real plugins outside an attempt, to learn whether a pod would fit. It changes only the scheduler's snapshot.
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

// nodes updates the scheduler's snapshot, as a real attempt does first, and returns the snapshot's nodes.
func (d dryRun) nodes() []fwk.NodeInfo {
	snapshot := d.profile.SnapshotSharedLister().(*cache.Snapshot)
	if err := d.Scheduler.Cache.UpdateSnapshot(klog.FromContext(d.Context), snapshot); err != nil {
		klog.FromContext(d.Context).Error(err, "updating the snapshot for a dry run")
	}
	nodes, _ := snapshot.List() // It never fails.
	return nodes
}

// nodeFilter returns the status that a dry run gives a pod on one node.
type nodeFilter func(fwk.NodeInfo) *fwk.Status

func onEveryNode(status *fwk.Status) nodeFilter {
	return func(fwk.NodeInfo) *fwk.Status { return status }
}

// askPlugin runs the PreFilter of a single plugin, and returns a function that runs only that plugin's Filter.
func (d dryRun) askPlugin(plugin string, pod *v1.Pod, nodes []fwk.NodeInfo) nodeFilter {
	state := framework.NewCycleState()
	var allowed sets.Set[string]
	if pre := d.preFilters[plugin]; pre != nil {
		var status *fwk.Status
		allowed, status = pre(d.Context, state, pod, nodes)
		if !status.IsSuccess() {
			return onEveryNode(status)
		}
	}
	state.SetSkipFilterPlugins(d.filters.Clone().Delete(plugin))
	return d.filter(state, pod, allowed)
}

// askAllPlugins runs every PreEnqueue and PreFilter plugin, and returns a function that runs every Filter plugin.
func (d dryRun) askAllPlugins(pod *v1.Pod) nodeFilter {
	for _, gate := range d.gates {
		if status := gate.PreEnqueue(d.Context, pod); !status.IsSuccess() {
			return onEveryNode(status)
		}
	}
	state := framework.NewCycleState()
	allowed, status, _ := d.profile.RunPreFilterPlugins(d.Context, state, pod)
	if !status.IsSuccess() {
		return onEveryNode(status)
	}
	return d.filter(state, pod, allowedNodes(allowed))
}

func (d dryRun) filter(state fwk.CycleState, pod *v1.Pod, allowed sets.Set[string]) nodeFilter {
	return func(node fwk.NodeInfo) *fwk.Status {
		if allowed != nil && !allowed.Has(node.Node().Name) {
			return fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "node is ruled out")
		}
		return d.profile.RunFilterPluginsWithNominatedPods(d.Context, state, pod, node)
	}
}
