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

// rejectionTracker repeats a dry run after each write, to learn whether the plugins that rejected a parked pod still do, node by node.
//
// The write that ends the last of those rejections on a node is the write that should wake the pod. The pod may start to fit only
// after a later write, because a different plugin may reject the pod for longer.
type rejectionTracker struct {
	dryRun
	// stateful is [Suite.Stateful], which forbids dry runs. Any parked pod might then fit, but a write can be blamed only if it is
	// the only write since the pod was rejected.
	stateful bool
	parked   map[types.UID]*parkedPod
	// lastWrite is the latest write that could affect a plugin. needsCheck says that the rule has not run since that write.
	lastWrite  *write
	needsCheck bool
	// skipped says that a write came while an attempt was using the snapshot, so that no dry run could follow the write.
	skipped bool
	journal *journal
}

// parkedPod is what the tracker knows about a pod since its latest rejection. A new rejection gets a new parkedPod.
type parkedPod struct {
	rejection
	// byNode maps a node's name to the rejection on that node. A gate's rejection is stored under anyNode.
	byNode map[string]nodeRejection
	// defaultRejection is the latest rejection seen on an existing node. We assume that a new node would have been rejected for the
	// same reason, so the NodeAdd event gets the blame.
	defaultRejection nodeRejection
	// writesSince counts the writes that could affect a plugin since the pod was rejected.
	writesSince int
	// counted says that this rejection has been counted as a check of the rule.
	counted bool
}

const anyNode = ""

// nodeRejection is one plugin's rejection of a pod on one node.
type nodeRejection struct {
	plugin string
	// status is nil if no dry run has seen the plugin reject the pod, as when the real attempt failed at Reserve or Permit.
	status *fwk.Status
	// endedBy is the write after which the plugin stopped rejecting the pod, or nil.
	endedBy *write
}

func (r nodeRejection) stillApplies() bool { return r.status != nil && r.endedBy == nil }

func (t *rejectionTracker) sortedByName() []*parkedPod {
	return slices.SortedFunc(maps.Values(t.parked), func(a, b *parkedPod) int { return cmp.Compare(a.pod.Name, b.pod.Name) })
}

// observe updates the parked pods after a write has been delivered.
func (t *rejectionTracker) observe(change *write) {
	relevant := change.isRelevant()
	if relevant {
		t.lastWrite, t.needsCheck = change, true
	} else if change.Resource != (apiserver.Resource{}) {
		return
	}
	if t.attempts.usesSnapshot.Load() {
		t.skipped = t.skipped || relevant
		return
	}
	if t.skipped {
		t.skipped, t.lastWrite, change, relevant = false, severalWrites, severalWrites, true
	}
	var nodes []fwk.NodeInfo
	earlier := t.parked
	t.parked = map[types.UID]*parkedPod{}
	for _, r := range t.rejections() {
		p := earlier[r.pod.UID]
		isNew := p == nil || p.attempt != r.attempt || p.gated != r.gated || !p.plugins.Equal(r.plugins)
		if isNew {
			p = &parkedPod{}
			if len(r.plugins) > 0 {
				t.journal.note(rejectedNote(anyPlugin))
			}
			for plugin := range r.plugins {
				t.journal.note(rejectedNote(plugin))
			}
		} else if relevant {
			p.writesSince++
		}
		p.rejection, t.parked[r.pod.UID] = r, p
		if t.stateful || len(r.plugins) == 0 || !isNew && !relevant {
			continue
		}
		if nodes == nil {
			nodes = t.nodes()
		}
		t.refresh(p, nodes, change)
	}
}

// refreshGates asks the gates again, because a gate can open with no write, for example when a plugin's own request returns.
func (t *rejectionTracker) refreshGates() (opened bool) {
	for _, p := range t.parked {
		if !p.gated || t.stateful {
			continue
		}
		if r := p.byNode[anyNode]; r.status == nil && p.writesSince == 0 {
			r.endedBy = noWrite
			p.byNode[anyNode] = r
		}
		closed := p.byNode[anyNode].stillApplies()
		t.refresh(p, nil, noWrite)
		opened = opened || closed && !p.byNode[anyNode].stillApplies()
	}
	return opened
}

// refresh asks the plugins that rejected a pod again, and records change as the end of each rejection that no longer applies.
func (t *rejectionTracker) refresh(p *parkedPod, nodes []fwk.NodeInfo, change *write) {
	plugins := sets.List(p.plugins)
	now := map[string]nodeRejection{}
	if p.gated {
		now[anyNode] = nodeRejectionOf(plugins[0], t.gates[plugins[0]].PreEnqueue(t.Context, p.pod))
	} else {
		for _, plugin := range plugins {
			ask := t.askPlugin(plugin, p.pod, nodes)
			for _, node := range nodes {
				if name := node.Node().Name; !now[name].stillApplies() {
					now[name] = nodeRejectionOf(plugin, ask(node))
				}
			}
		}
	}
	for node, current := range now {
		before, known := p.byNode[node]
		if !known {
			before = p.defaultRejection
		}
		// The attempt's own write can end the rejection before any dry run has seen it, as when PostFilter deletes a claim.
		if p.byNode == nil && !p.gated && change.Resource != (apiserver.Resource{}) {
			if status := t.attempts.filterStatus(p.pod, node); status != nil && p.plugins.Has(status.Plugin()) {
				before = nodeRejection{plugin: status.Plugin(), status: status}
			}
		}
		if before.stillApplies() {
			before.endedBy = change
		}
		if !current.stillApplies() && (before.status != nil || before.endedBy != nil) {
			now[node] = before
		}
	}
	p.byNode = now
	for _, node := range slices.Sorted(maps.Keys(now)) {
		if now[node].stillApplies() {
			p.defaultRejection = now[node]
			break
		}
	}
}

func nodeRejectionOf(plugin string, answer *fwk.Status) nodeRejection {
	if !answer.IsRejected() {
		return nodeRejection{plugin: plugin}
	}
	return nodeRejection{plugin: plugin, status: answer}
}

// fitsSomeNode reports whether all plugins now accept a parked pod on some node, and returns the rejection that ended on that node.
func (t *rejectionTracker) fitsSomeNode(p *parkedPod, mayBlame func(plugin string) bool) (ended nodeRejection, fits bool) {
	if t.stateful {
		plugins := sets.List(p.plugins)
		return nodeRejection{plugin: plugins[slices.IndexFunc(plugins, mayBlame)]}, p.writesSince == 1
	}
	if !slices.ContainsFunc(slices.Collect(maps.Values(p.byNode)), func(r nodeRejection) bool { return !r.stillApplies() }) {
		return ended, false
	}
	nodes := t.nodes()
	ask := t.askAllPlugins(p.pod)
	for _, info := range nodes {
		ended = p.byNode[info.Node().Name]
		if p.gated {
			ended = p.byNode[anyNode]
		} else if status := t.attempts.filterStatus(p.pod, info.Node().Name); ended.status == nil && status != nil && p.plugins.Has(status.Plugin()) {
			ended.plugin = status.Plugin() // The rejection ended before any dry run saw it, so only the real attempt knows the plugin.
		}
		if !ended.stillApplies() && mayBlame(ended.plugin) && ask(info).IsSuccess() {
			return ended, true
		}
	}
	return ended, false
}
