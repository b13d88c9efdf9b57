package plugintest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// restartRule looks for state that has drifted. The symptom in a finding's id is PLUGIN, PLUGIN.cannot-start, scheduler.cache or
// scheduler.nominations. Only the end of a trace is compared, because a comparison is expensive. The suite then searches for the
// step that caused the drift.
var restartRule = target.Rule[*cluster]{
	RuleInfo: objects.RestartRule,
	AtEnd:    atEnd((*cluster).checkRestart),
}

func (c *cluster) checkRestart() (int, *target.Violation) {
	if !c.atRest || len(c.server.All(nodes.Resource)) == 0 {
		return 0, nil
	}
	// A finished pod holds nothing, so it must not keep another pod out. It may let another pod in, so the second comparison keeps
	// the finished pods if the running scheduler was the more generous.
	checks, v, runningAccepts := c.compareWithFresh(apiserver.Finished)
	if v == nil {
		return checks, nil
	}
	// A plugin may keep an answer for a while on purpose, or mend its state from a timer.
	time.Sleep(c.cfg.Settings.MaxUnschedulable)
	c.drained = false
	if c.drain(); !c.atRest {
		_, v = c.checkSettled() // The settle rule has run already, and would not see this.
		return checks, v
	}
	if _, v, _ = c.compareWithFresh(func(pod *v1.Pod) bool { return apiserver.Finished(pod) && !runningAccepts }); v == nil {
		c.journal.note("a fresh scheduler disagreed with the running scheduler at first, but not after a wait")
	}
	return checks, v
}

// compareWithFresh starts a scheduler on a copy of the objects, and returns the first thing on which the two schedulers disagree.
func (c *cluster) compareWithFresh(leaveOut func(*v1.Pod) bool) (checks int, _ *target.Violation, runningAccepts bool) {
	in, err := c.startOnCopy(c.server, leaveOut, nil)
	if err != nil {
		return 1, c.cannotStart(err), false
	}
	defer in.stop()
	in.deliver(func(*write) {})
	running, fresh := c.tracker.dryRun, newDryRun(in)
	if v := compareCaches(running, fresh); v != nil {
		return 1, v, false
	}
	if v := compareNominations(running, fresh); v != nil {
		// The scheduler does not repeat a failed write of status.nominatedNodeName, so the nominations then differ by design.
		if c.journal.hasFaulted(statusWrite) {
			return 0, nil, false
		}
		return 1, v, false
	}
	probes := c.probes()
	ours, theirs := c.askAll(running, probes), c.askAll(fresh, probes)
	for i, got := range ours {
		if want := theirs[i]; got.outcome() != want.outcome() {
			return len(probes), &target.Violation{
				Plugin: got.plugin, Symptom: []string{got.plugin},
				About: fmt.Sprintf("%s, at %s", describeProbe(got.pod), got.question),
				Want:  want.String() + " by " + got.plugin + ", as after a restart", Got: got.String(),
				Details: "State that " + got.plugin + " reads no longer matches the API objects. The two still agreed before the last step.\n",
			}, got.status.IsSuccess()
		}
	}
	return len(probes), nil, false
}

func (c *cluster) cannotStart(err error) *target.Violation {
	plugin := c.suite.firstUnderTest()
	return &target.Violation{
		Plugin: plugin, Symptom: []string{plugin, "cannot-start"},
		About: "a new scheduler", Want: "started on the same objects", Got: err.Error(),
	}
}

// askAll asks each plugin under test about each probe. Two schedulers with the same nodes get the same questions in the same order.
func (c *cluster) askAll(d dryRun, probes []*v1.Pod) (all []answer) {
	nodes := sortedByName(d.nodes())
	plugins := slices.DeleteFunc(slices.Sorted(maps.Keys(d.plugins)), func(plugin string) bool { return !c.suite.mayBlame(plugin) })
	for _, pod := range probes {
		for _, plugin := range plugins {
			all = append(all, d.answers(plugin, pod, nodes, nodes)...)
		}
	}
	// Kubernetes' plugins show all their state at Filter, and need each other's cycle state at Reserve.
	for _, plugin := range slices.Sorted(maps.Keys(c.suite.Plugins)) {
		for _, pod := range probes {
			for _, node := range nodes {
				if a, asked := d.tryReserve(plugin, pod, nodes, node); asked {
					all = append(all, a)
				}
			}
		}
	}
	return all
}

func sortedByName(nodes []fwk.NodeInfo) []fwk.NodeInfo {
	return slices.SortedFunc(slices.Values(nodes), func(a, b fwk.NodeInfo) int { return cmp.Compare(a.Node().Name, b.Node().Name) })
}

// compareCaches compares the versions of the nodes and pods in two schedulers' snapshots. Every plugin reads those.
func compareCaches(running, fresh dryRun) *target.Violation {
	describe := func(d dryRun) string {
		var parts []string
		for _, node := range d.nodes() {
			parts = append(parts, fmt.Sprintf("%s (version %s)", node.Node().Name, node.Node().ResourceVersion))
			for _, info := range node.GetPods() {
				pod := info.GetPod()
				parts = append(parts, fmt.Sprintf("%s on %s (version %s)", pod.Name, node.Node().Name, pod.ResourceVersion))
			}
		}
		slices.Sort(parts)
		return strings.Join(parts, ", ")
	}
	return schedulersDiffer("cache", describe(running), describe(fresh))
}

func compareNominations(running, fresh dryRun) *target.Violation {
	describe := func(d dryRun) string {
		var parts []string
		for _, node := range d.nodes() {
			for _, info := range nominees(d.profile, node.Node().Name) {
				parts = append(parts, info.GetPod().Name+" to "+node.Node().Name)
			}
		}
		slices.Sort(parts)
		return cmp.Or(strings.Join(parts, ", "), "none")
	}
	return schedulersDiffer("nominations", describe(running), describe(fresh))
}

func schedulersDiffer(what, running, fresh string) *target.Violation {
	if running == fresh {
		return nil
	}
	return &target.Violation{
		Plugin: theScheduler, Symptom: []string{theScheduler, what},
		About: "the scheduler's " + what, Want: fresh + " as after a restart", Got: running,
	}
}
