package plugintest

import (
	"context"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
)

const vetoName, vetoLabel = "ConformVeto", "veto"

// veto is a plugin that rejects or delays a pod at Reserve or Permit, according to the pod's veto label. No default plugin does
// that on demand. It tests that other pods are woken when an assumed pod gives up its node. Findings never blame veto.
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
