package plugintest

import (
	"context"
	"fmt"
	"time"

	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// answer is what one plugin, asked alone, says about a pod at one extension point.
type answer struct {
	plugin string
	pod    *v1.Pod
	// question is the extension point, and the node if it has one, as in "Filter on n1".
	question string
	status   *fwk.Status
}

// outcome sorts an answer into the few outcomes that two schedulers must agree on. Their messages may differ.
func (a answer) outcome() string {
	switch {
	case a.status.IsSuccess() || a.status.IsSkip():
		return "accepted"
	case a.status.IsWait():
		return "told to wait"
	default:
		return "rejected"
	}
}

func (a answer) String() string {
	if message := a.status.Message(); message != "" {
		return fmt.Sprintf("%s (%s)", a.outcome(), message)
	}
	return a.outcome()
}

type (
	reserver interface {
		Reserve(context.Context, fwk.CycleState, *v1.Pod, string) *fwk.Status
		Unreserve(context.Context, fwk.CycleState, *v1.Pod, string)
	}
	permitter interface {
		Permit(context.Context, fwk.CycleState, *v1.Pod, string) (*fwk.Status, time.Duration)
	}
)

// answers asks one plugin about a pod at PreEnqueue, and at PreFilter and Filter for each of the candidate nodes.
func (d dryRun) answers(plugin string, pod *v1.Pod, all, candidates []fwk.NodeInfo) (answers []answer) {
	if gate := d.gates[plugin]; gate != nil {
		answers = append(answers, answer{plugin, pod, "PreEnqueue", gate.PreEnqueue(d.Context, pod)})
	}
	if d.filters[plugin] == nil && d.preFilters[plugin] == nil {
		return answers
	}
	ask := d.askAlone(plugin, framework.NewCycleState(), pod, all)
	for _, node := range candidates {
		answers = append(answers, answer{plugin, pod, "Filter on " + node.Node().Name, ask(node)})
	}
	return answers
}

// tryReserve asks one plugin about a pod up to Reserve and Permit, and then calls Unreserve. That may change the plugin's state.
// It returns false if the plugin has neither Reserve nor Permit.
func (d dryRun) tryReserve(plugin string, pod *v1.Pod, all []fwk.NodeInfo, node fwk.NodeInfo) (_ answer, asked bool) {
	enabled, name := d.profile.ListPlugins(), node.Node().Name
	reserves, permits := enables(enabled.Reserve, plugin), enables(enabled.Permit, plugin)
	if !reserves && !permits {
		return answer{}, false
	}
	state, placed := framework.NewCycleState(), onNode(pod, name)
	a := answer{plugin, pod, "Reserve and Permit on " + name, d.askAlone(plugin, state, pod, all)(node)}
	if a.outcome() != "accepted" {
		return a, true
	}
	if a.status = nil; reserves {
		a.status = d.plugins[plugin].(reserver).Reserve(d.Context, state, placed, name)
		defer d.plugins[plugin].(reserver).Unreserve(d.Context, state, placed, name)
	}
	if permits && a.status.IsSuccess() {
		a.status, _ = d.plugins[plugin].(permitter).Permit(d.Context, state, placed, name)
	}
	return a, true
}
