package plugintest

import (
	"context"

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
	filter interface {
		Filter(context.Context, fwk.CycleState, *v1.Pod, fwk.NodeInfo) *fwk.Status
	}
	// preFilter is a plugin's PreFilter. It returns the names of the nodes that the plugin allows, or nil for all nodes.
	preFilter func(context.Context, fwk.CycleState, *v1.Pod, []fwk.NodeInfo) (sets.Set[string], *fwk.Status)
)

// dryRun calls the real plugins outside an attempt, to learn whether a pod would fit. It changes only the scheduler's snapshot.
type dryRun struct {
	*instance
	gates      map[string]gate
	preFilters map[string]preFilter
	filters    map[string]filter
	// allBut maps a plugin to the names of the other plugins that have a PreFilter or a Filter.
	allBut map[string]sets.Set[string]
}

func newDryRun(in *instance) dryRun {
	d := dryRun{instance: in, gates: map[string]gate{}, preFilters: map[string]preFilter{}, filters: map[string]filter{}, allBut: map[string]sets.Set[string]{}}
	for _, plugin := range in.profile.PreEnqueuePlugins() {
		d.gates[plugin.Name()] = plugin
	}
	enabled := in.profile.ListPlugins()
	for _, plugin := range enabled.PreFilter.Enabled {
		d.preFilters[plugin.Name] = preFilterOf(in.profile.RunPreFilterPlugins, in.plugins[plugin.Name])
	}
	for _, plugin := range enabled.Filter.Enabled {
		d.filters[plugin.Name] = in.plugins[plugin.Name].(filter)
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

// askPlugin runs the PreFilter of a single plugin, and returns a function that runs only that plugin's Filter, with the nominated pods.
func (d dryRun) askPlugin(plugin string, pod *v1.Pod, nodes []fwk.NodeInfo) nodeFilter {
	if d.allBut[plugin] == nil {
		d.allBut[plugin] = sets.KeySet(d.filters).Union(sets.KeySet(d.preFilters)).Delete(plugin)
	}
	state := framework.NewCycleState()
	return d.withOthersOnError(state, pod, func() nodeFilter {
		allowed, status := d.preFilter(plugin, state, pod, nodes)
		if !status.IsSuccess() {
			return onEveryNode(status)
		}
		state.SetSkipFilterPlugins(d.allBut[plugin])
		return d.filter(state, pod, allowed)
	})
}

// askAlone is like askPlugin, but leaves the nominated pods out.
func (d dryRun) askAlone(plugin string, state fwk.CycleState, pod *v1.Pod, nodes []fwk.NodeInfo) nodeFilter {
	return d.withOthersOnError(state, pod, func() nodeFilter {
		allowed, status := d.preFilter(plugin, state, pod, nodes)
		return func(node fwk.NodeInfo) *fwk.Status {
			switch {
			case allowed != nil && !allowed.Has(node.Node().Name):
				return ruledOut
			case !status.IsSuccess() || d.filters[plugin] == nil:
				return status
			default:
				return d.filters[plugin].Filter(d.Context, state, pod, node)
			}
		}
	})
}

// withOthersOnError calls ask. If the plugin answers with an error, it runs every PreFilter and asks again, because the plugin may
// read what another plugin leaves in the cycle state.
func (d dryRun) withOthersOnError(state fwk.CycleState, pod *v1.Pod, ask func() nodeFilter) nodeFilter {
	filter, alone := ask(), true
	return func(node fwk.NodeInfo) *fwk.Status {
		if status := filter(node); !alone || status.Code() != fwk.Error {
			return status
		}
		d.profile.RunPreFilterPlugins(d.Context, state, pod)
		filter, alone = ask(), false
		return filter(node)
	}
}

var ruledOut = fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "node is ruled out")

func (d dryRun) preFilter(plugin string, state fwk.CycleState, pod *v1.Pod, nodes []fwk.NodeInfo) (sets.Set[string], *fwk.Status) {
	if pre := d.preFilters[plugin]; pre != nil {
		return pre(d.Context, state, pod, nodes)
	}
	return nil, nil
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
			return ruledOut
		}
		return d.profile.RunFilterPluginsWithNominatedPods(d.Context, state, pod, node)
	}
}
