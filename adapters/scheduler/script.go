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

var errScripted = errors.New("the trace asked for an error")

// verdict is how a scheduling cycle ends: on a node if one is named, else with the failure.
type verdict struct {
	target.Failure
	node      string
	exclusive bool
}

// script stops each scheduling cycle and each binding, until a step says how it goes on.
type script struct {
	// cycles receives the pod of each cycle, which then waits on verdicts.
	cycles   chan *v1.Pod
	verdicts chan verdict
	current  verdict

	mu       sync.Mutex
	bindings map[types.UID]chan error
	// endings holds a channel for each pod whose binding a step waits for.
	endings map[types.UID]chan struct{}
}

func newScript() *script {
	return &script{
		cycles: make(chan *v1.Pod, 1), verdicts: make(chan verdict),
		bindings: map[types.UID]chan error{}, endings: map[types.UID]chan struct{}{},
	}
}

// binding returns the channel that a pod's binding waits on, or nil.
func (s *script) binding(uid types.UID) chan error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bindings[uid]
}

// Scripted is one of the suite's fake plugins, at every extension point that the script needs.
type Scripted struct {
	kube.Plugin
	*script
}

// EventsToRegister implements the scheduler's EnqueueExtensions.
func (p Scripted) EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error) {
	return p.Registrations(fwk.Pod), nil
}

// awaitVerdict is the plugin's PreFilter. It stops the scheduling cycle until a step says how the attempt ends.
func (p Scripted) awaitVerdict(ctx context.Context, pod *v1.Pod) *fwk.Status {
	p.cycles <- pod
	select {
	case p.current = <-p.verdicts:
	case <-ctx.Done():
		return fwk.AsStatus(ctx.Err())
	}
	if p.current.node == "" && len(p.current.Plugins) == 0 {
		return fwk.AsStatus(errScripted)
	}
	return nil
}

// Filter rejects the nodes that the step has ruled out.
func (p Scripted) Filter(_ context.Context, _ fwk.CycleState, _ *v1.Pod, node fwk.NodeInfo) *fwk.Status {
	switch {
	case p.current.rejector(node) != p.Name():
		return nil
	case slices.Contains(p.current.Pending, p.Name()):
		return fwk.NewStatus(fwk.Pending)
	default:
		return fwk.NewStatus(fwk.Unschedulable)
	}
}

// rejector returns the plugin that rejects a node, or "". Only the first to
// reject a node is recorded, so each plugin has a node of its own to reject.
func (v verdict) rejector(node fwk.NodeInfo) string {
	switch name := node.Node().Name; {
	case v.node == name && (!v.exclusive || len(node.GetPods()) == 0):
		return ""
	case v.node != "":
		return trace.FitPlugin.String()
	default:
		return v.Plugins[max(slices.IndexFunc(v.Plugins, func(plugin string) bool { return probeNode(plugin) == name }), 0)]
	}
}

// The nodes of the adapter's own have a dot in their names, which those of a trace cannot.
const elsewhere = "elsewhere.node"

func probeNode(plugin string) string { return plugin + ".node" }

// preFlight says that every binding has to wait, but that of a done step.
func preFlight(node string) *fwk.Status {
	if node == elsewhere {
		return fwk.NewStatus(fwk.Skip)
	}
	return nil
}

// PreBind stops the binding cycle until a step says how it ends.
func (p Scripted) PreBind(ctx context.Context, _ fwk.CycleState, pod *v1.Pod, node string) *fwk.Status {
	if node == elsewhere {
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
