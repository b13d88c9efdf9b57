package plugintest

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// oracle follows, for each parked pod and each node, whether the plugins that refused the pod still do.
//
// The write that ends the last objection is the one that should wake the pod. That need
// not be the write after which the pod fits: another plugin may object for a while longer.
type oracle struct {
	dryRun
	// blind says that no plugin may be asked. Any parked pod might then fit, but
	// the cause is clear only if a single write has come since it was refused.
	blind bool
	waits map[types.UID]*wait
	// last is the latest write that a plugin might care for, and stirred says that one has come since the last audit.
	last    *write
	stirred bool
	notes   []string
}

// wait is one stay of a pod among the parked.
type wait struct {
	refusal
	// objections are by node. That of a gate is under anyNode.
	objections map[string]objection
	// usual is the last that stood for the first node with one. A new node is taken to have escaped it.
	usual objection
	// writes counts those that have come during it, and that a plugin might care for.
	writes int
	// examined says that an audit has counted it.
	examined bool
}

const anyNode = ""

// objection is a plugin's reason to keep a pod off a node.
type objection struct {
	plugin string
	// status is nil if the dry run never saw the plugin object, as when it refused the pod at Reserve or Permit.
	status *fwk.Status
	// endedBy is the write that ended it, if one has.
	endedBy *write
}

func (o objection) stands() bool { return o.status != nil && o.endedBy == nil }

func (o *oracle) inOrder() []*wait {
	return slices.SortedFunc(maps.Values(o.waits), func(a, b *wait) int { return cmp.Compare(a.pod.Name, b.pod.Name) })
}

// follow takes in a write that has just been delivered.
func (o *oracle) follow(change *write) {
	matters := change.matters()
	if matters {
		o.last, o.stirred = change, true
	} else if change.Resource != (apiserver.Resource{}) {
		return
	}
	var nodes []fwk.NodeInfo
	earlier := o.waits
	o.waits = map[types.UID]*wait{}
	for _, r := range o.refusals() {
		w := earlier[r.pod.UID]
		isNew := w == nil || w.attempt != r.attempt || w.gated != r.gated || !w.plugins.Equal(r.plugins)
		if isNew {
			w = &wait{}
			for plugin := range r.plugins {
				o.notes = append(o.notes, "refused by "+plugin)
			}
		} else if matters {
			w.writes++
		}
		w.refusal, o.waits[r.pod.UID] = r, w
		if o.blind || len(r.plugins) == 0 || !isNew && !matters {
			continue
		}
		if nodes == nil {
			nodes = o.nodes()
		}
		o.update(w, nodes, change)
	}
}

func (o *oracle) update(w *wait, nodes []fwk.NodeInfo, change *write) {
	plugins := sets.List(w.plugins)
	now := map[string]objection{}
	if w.gated {
		now[anyNode] = objectionOf(plugins[0], o.gates[plugins[0]].PreEnqueue(o.Context, w.pod))
	} else {
		for _, plugin := range plugins {
			ask := o.alone(plugin, w.pod, nodes)
			for _, node := range nodes {
				if name := node.Node().Name; !now[name].stands() {
					now[name] = objectionOf(plugin, ask(node))
				}
			}
		}
	}
	for node, current := range now {
		before, known := w.objections[node]
		if !known {
			before = w.usual
		}
		if before.stands() {
			before.endedBy = change
		}
		if !current.stands() && before.status != nil {
			now[node] = before
		}
	}
	w.objections = now
	for _, node := range slices.Sorted(maps.Keys(now)) {
		if now[node].stands() {
			w.usual = now[node]
			break
		}
	}
}

func objectionOf(plugin string, answer *fwk.Status) objection {
	if !answer.IsRejected() {
		return objection{plugin: plugin}
	}
	return objection{plugin: plugin, status: answer}
}

// fit reports whether a parked pod could be placed, and returns the objection that kept it from there.
func (o *oracle) fit(w *wait, blames func(plugin string) bool) (ended objection, fits bool) {
	if o.blind {
		plugins := sets.List(w.plugins)
		return objection{plugin: plugins[slices.IndexFunc(plugins, blames)]}, w.writes == 1
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(w.objections)), func(o objection) bool { return !o.stands() }) {
		return ended, false
	}
	nodes := o.nodes()
	ask := o.together(w.pod)
	for _, info := range nodes {
		ended = w.objections[info.Node().Name]
		if w.gated {
			ended = w.objections[anyNode]
		}
		if !ended.stands() && blames(ended.plugin) && ask(info).IsSuccess() {
			return ended, true
		}
	}
	return ended, false
}
