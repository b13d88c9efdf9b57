package plugintest

import (
	"context"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
)

const vetoName, vetoLabel = "ConformVeto", "veto"

// veto refuses a pod late, as its label says. No default plugin does so at will, and
// the pods that the refused one kept off its node must then be woken. It is never blamed.
type veto struct{}

func (veto) Name() string { return vetoName }

func (veto) EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error) {
	itself := func(_ klog.Logger, pod *v1.Pod, _, changed any) (fwk.QueueingHint, error) {
		if changed.(*v1.Pod).UID == pod.UID {
			return fwk.Queue, nil
		}
		return fwk.QueueSkip, nil
	}
	return []fwk.ClusterEventWithHint{{Event: fwk.ClusterEvent{Resource: fwk.Pod, ActionType: fwk.UpdatePodLabel}, QueueingHintFn: itself}}, nil
}

func (veto) Reserve(_ context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) *fwk.Status {
	if pod.Labels[vetoLabel] == "reserve" {
		return fwk.NewStatus(fwk.Unschedulable, "vetoed")
	}
	return nil
}

func (veto) Unreserve(context.Context, fwk.CycleState, *v1.Pod, string) {}

func (veto) Permit(_ context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) (*fwk.Status, time.Duration) {
	switch pod.Labels[vetoLabel] {
	case "permit":
		return fwk.NewStatus(fwk.Unschedulable, "vetoed"), 0
	case "wait":
		return fwk.NewStatus(fwk.Wait), 2 * time.Second
	default:
		return nil, 0
	}
}
