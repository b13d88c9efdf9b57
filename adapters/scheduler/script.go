package scheduler

import (
	"context"
	"errors"
	"slices"
	"sync"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var errScripted = errors.New("an error injected by the trace")

// decision is the outcome that a step chooses for a scheduling cycle: success on node or, if node is empty, the Failure.
type decision struct {
	target.Failure
	node      string
	exclusive bool
}

// script pauses each scheduling cycle at PreFilter, and each binding cycle at PreBind, until a step of the trace gives the outcome.
type script struct {
	// PreFilter sends its pod to paused, and then waits for a value from decisions. Filter reads that value from current.
	paused    chan *v1.Pod
	decisions chan decision
	current   decision

	mu       sync.Mutex
	bindings map[types.UID]chan error
	// bindingEnded has a channel for each pod that a done step is waiting for. It is closed when the binding succeeds or fails.
	bindingEnded map[types.UID]chan struct{}
}

func newScript() *script {
	return &script{
		paused: make(chan *v1.Pod, 1), decisions: make(chan decision),
		bindings: map[types.UID]chan error{}, bindingEnded: map[types.UID]chan struct{}{},
	}
}

// binding returns the channel on which a pod's PreBind is waiting for its result, or nil if the pod is not in PreBind.
func (s *script) binding(uid types.UID) chan error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bindings[uid]
}

// Scripted is a fake plugin whose Filter and PreBind return what the trace's steps decide.
type Scripted struct {
	kube.Plugin
	*script
}

// EventsToRegister implements the scheduler's EnqueueExtensions.
func (p Scripted) EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error) {
	return p.Registrations(fwk.Pod), nil
}

// awaitDecision is the plugin's PreFilter. It pauses the scheduling cycle until a step decides how the attempt ends.
func (p Scripted) awaitDecision(ctx context.Context, pod *v1.Pod) *fwk.Status {
	p.paused <- pod
	select {
	case p.current = <-p.decisions:
	case <-ctx.Done():
		return fwk.AsStatus(ctx.Err())
	}
	if p.current.node == "" && len(p.current.Plugins) == 0 {
		return fwk.AsStatus(errScripted)
	}
	return nil
}

// Filter rejects a node if the current step has chosen this plugin to reject the node.
func (p Scripted) Filter(_ context.Context, _ fwk.CycleState, _ *v1.Pod, node fwk.NodeInfo) *fwk.Status {
	switch {
	case p.current.rejectingPlugin(node) != p.Name():
		return nil
	case slices.Contains(p.current.Pending, p.Name()):
		return fwk.NewStatus(fwk.Pending)
	default:
		return fwk.NewStatus(fwk.Unschedulable)
	}
}

// rejectingPlugin returns the plugin that must reject a node, or "" if the pod fits. The scheduler records only the first plugin
// that rejects each node. So that a step can name several plugins, the cluster has an extra node for each plugin to reject.
func (d decision) rejectingPlugin(node fwk.NodeInfo) string {
	switch name := node.Node().Name; {
	case d.node == name && (!d.exclusive || len(node.GetPods()) == 0):
		return ""
	case d.node != "":
		return trace.FitPlugin.String()
	default:
		return d.Plugins[max(slices.IndexFunc(d.Plugins, func(plugin string) bool { return nodeRejectedBy(plugin) == name }), 0)]
	}
}

// spareNode is used when a step names no node. The adapter's nodes have a dot in their names, so they cannot clash with a trace's.
const spareNode = "elsewhere.node"

func nodeRejectedBy(plugin string) string { return plugin + ".node" }

// preFlight is the result of PreBindPreFlight. Only a binding to spareNode skips PreBind, because no bind step will follow.
func preFlight(node string) *fwk.Status {
	if node == spareNode {
		return fwk.NewStatus(fwk.Skip)
	}
	return nil
}

// PreBind pauses the binding cycle until a step decides whether the binding succeeds.
func (p Scripted) PreBind(ctx context.Context, _ fwk.CycleState, pod *v1.Pod, node string) *fwk.Status {
	if node == spareNode {
		return nil
	}
	outcome := make(chan error)
	p.mu.Lock()
	p.bindings[pod.UID] = outcome
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.bindings, pod.UID)
	}()
	select {
	case err := <-outcome:
		return fwk.AsStatus(err)
	case <-ctx.Done():
		return fwk.AsStatus(ctx.Err())
	}
}

// bindToSpareNode implements the done step. It schedules the pod to spareNode, and waits until the binding succeeds or fails.
func (in *instance) bindToSpareNode(pod *v1.Pod) {
	ended := in.expectBindingEnd(pod.UID)
	in.decisions <- decision{node: spareNode}
	select {
	case <-ended:
	case <-in.harness.Context.Done():
	}
}

func (s *script) expectBindingEnd(uid types.UID) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bindingEnded[uid] = make(chan struct{})
	return s.bindingEnded[uid]
}

func (s *script) signalBindingEnd(uid types.UID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if ended := s.bindingEnded[uid]; ended != nil {
		close(ended)
		delete(s.bindingEnded, uid)
	}
}

// PostBind tells a waiting done step that the pod's binding has succeeded.
func (p Scripted) PostBind(_ context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) {
	p.signalBindingEnd(pod.UID)
}
