package plugintest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"

	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// capacityRule looks for something that the scheduler has given away twice. The symptom in a finding's id is PLUGIN, followed by
// the thing if arithmetic found it.
var capacityRule = target.Rule[*cluster]{
	RuleInfo:  objects.CapacityRule,
	AfterStep: afterStep((*cluster).checkArithmetic),
	AtEnd:     atEnd((*cluster).checkLatestBindings),
}

// checkArithmetic checks the bindings since the last call, and the devices.
func (c *cluster) checkArithmetic() (checks int, _ *target.Violation) {
	var bindings, recent []*decision
	c.journal.locked(func() {
		bindings = c.journal.bindings
		recent, c.journal.checkedBindings = bindings[c.journal.checkedBindings:], len(bindings)
	})
	for _, d := range recent {
		if d.lagged {
			c.journal.note("a binding was not checked for room, because a watch lagged when the node was chosen")
			continue
		}
		if c.suite.mayBlame(names.NodeResourcesFit) { // Arithmetic says nothing about a user's plugin.
			checks++
		}
		for _, v := range []*target.Violation{c.overcommitted(d), sharedPort(d), sharedVolume(d)} {
			// A profile without the plugin has chosen not to enforce the limit.
			if v != nil && c.tracker.filters[v.Plugin] != nil {
				return checks, v
			}
		}
	}
	return checks, cmp.Or(sharedDevice(c.server), lostDevices(c.server, bindings))
}

// checkLatestBindings asks a fresh scheduler about two bindings at most, because each takes a scheduler of its own: the last
// binding, and the last that was decided while another pod was only reserved. Shrinking ends a trace at the bad binding.
func (c *cluster) checkLatestBindings() (checks int, _ *target.Violation) {
	if checks, v := c.checkArithmetic(); v != nil {
		return checks, v
	}
	var bindings []*decision
	c.journal.locked(func() { bindings = slices.Clone(c.journal.bindings) })
	for _, d := range slices.Backward(bindings) {
		if checks > 0 && len(d.reserved) == 0 || !c.worthRepeating(d) {
			continue
		}
		checks++
		if v := c.repeatOnFresh(d); v != nil || len(d.reserved) > 0 {
			return checks, v
		}
	}
	return checks, nil
}

// worthRepeating reports whether a fresh scheduler must make the same decision, and the other pods could have made a difference.
func (c *cluster) worthRepeating(d *decision) bool {
	others, stored := d.others(), podsOf(d.objects)
	// A plugin may count a reserved pod that has changed as it was, or as it is.
	changed := func(pod *v1.Pod) bool {
		i := slices.IndexFunc(stored, withUID(pod.UID))
		return i < 0 || !alike(pod, stored[i])
	}
	// If the scheduler's cache was wrong, no plugin is to blame.
	unseen := func(pod *v1.Pod) bool {
		return !slices.ContainsFunc(d.seen, func(seen *v1.Pod) bool { return seen.UID == pod.UID && sameMetadata(seen, pod) })
	}
	return !d.lagged && len(others) > 0 && len(others) == len(d.seen) && !slices.ContainsFunc(others, unseen) &&
		!slices.ContainsFunc(d.reserved, changed) && !changed(d.pod) && c.concerns(d.pod)
}

// repeatOnFresh asks a fresh scheduler, in which the reserved pods are bound, whether each plugin accepts the pod on its node.
func (c *cluster) repeatOnFresh(d *decision) *target.Violation {
	objects := d.objects.Copy()
	for _, reserved := range d.reserved {
		stored := objects.Find(pods.Resource, reserved.Namespace, reserved.Name).(*v1.Pod)
		if err := objects.Update(pods.Resource, onNode(stored, reserved.Spec.NodeName)); err != nil {
			panic(err) // The pod has just been read from this server.
		}
	}
	in, err := c.startOnCopy(objects, func(*v1.Pod) bool { return false }, nil)
	if err != nil {
		return c.cannotStart(err)
	}
	defer in.stop()
	in.deliver(func(*write) {})
	fresh := newDryRun(in)
	all := fresh.nodes()
	i := slices.IndexFunc(all, func(node fwk.NodeInfo) bool { return node.Node().Name == d.node })
	if i < 0 {
		return nil
	}
	for _, plugin := range slices.Sorted(maps.Keys(in.plugins)) {
		if !c.suite.mayBlame(plugin) {
			continue
		}
		// PreEnqueue is not asked. It runs when a pod is queued, so it cannot keep two queued pods from taking the same room.
		a := answer{status: fresh.askAlone(plugin, framework.NewCycleState(), d.pod, all)(all[i])}
		if c.suite.Plugins[plugin] != nil && a.outcome() == "accepted" {
			a, _ = fresh.tryReserve(plugin, d.pod, all, all[i])
		}
		if a.status.IsRejected() {
			return &target.Violation{
				Plugin: plugin, Symptom: []string{plugin},
				About: d.pod.Name, Want: fmt.Sprintf("%s, as by %s in a fresh scheduler that holds %s", a, plugin, podNames(d.others())), Got: "bound to " + d.node,
				Details: plugin + " did not count every pod that held a node. A pod holds its node from Reserve on, before it is bound.\n",
			}
		}
	}
	return nil
}

func podNames(all []*v1.Pod) string {
	var list []string
	for _, pod := range all {
		list = append(list, pod.Name)
	}
	slices.Sort(list)
	return strings.Join(list, ", ")
}
