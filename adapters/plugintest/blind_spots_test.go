package plugintest

import (
	"context"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/scheduler"
)

// These tests cover bugs that show only in a place where a dry run or a first look would miss them.

// scripted is a plugin whose Filter and Reserve are given as functions. A nil function accepts the pod.
type scripted struct {
	filter  func(fwk.CycleState, *v1.Pod) *fwk.Status
	reserve func(ctx context.Context, pod *v1.Pod, node string) *fwk.Status
}

func scriptedSuite(construct func(framework.Framework) scripted) Suite {
	return Suite{Plugins: registryOf("Mine", func(_ context.Context, h framework.Framework) scheduler.NamedPlugin { return construct(h) })}
}

func (scripted) Name() string { return "Mine" }

func (s scripted) Filter(_ context.Context, state fwk.CycleState, pod *v1.Pod, _ fwk.NodeInfo) *fwk.Status {
	if s.filter == nil {
		return nil
	}
	return s.filter(state, pod)
}

func (s scripted) Reserve(ctx context.Context, _ fwk.CycleState, pod *v1.Pod, node string) *fwk.Status {
	if s.reserve == nil {
		return nil
	}
	return s.reserve(ctx, pod, node)
}

func (scripted) Unreserve(context.Context, fwk.CycleState, *v1.Pod, string) {}

func (scripted) EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error) {
	return []fwk.ClusterEventWithHint{{Event: fwk.ClusterEvent{Resource: fwk.Node, ActionType: fwk.Add}}}, nil
}

var taken = fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "taken")

func TestAPluginThatExitsIsBlamed(t *testing.T) {
	s := scriptedSuite(func(framework.Framework) scripted {
		return scripted{reserve: func(context.Context, *v1.Pod, string) *fwk.Status {
			klog.FlushAndExit(0, 1)
			return nil
		}}
	})
	wantOutcomes(t, s, map[string]string{"do node n1; do pod a": "cluster/settle:Mine.exit"})
}

// endlessBinder waits in Bind until the scheduler stops.
type endlessBinder struct{}

func (endlessBinder) Name() string { return "Mine" }

func (endlessBinder) Bind(ctx context.Context, _ fwk.CycleState, _ *v1.Pod, _ string) *fwk.Status {
	<-ctx.Done()
	return fwk.AsStatus(ctx.Err())
}

func TestAPluginThatNeverFinishesABindingIsBlamed(t *testing.T) {
	s := Suite{
		Plugins: registryOf("Mine", func(context.Context, framework.Framework) scheduler.NamedPlugin { return endlessBinder{} }),
		Config: "apiVersion: " + configVersion + "\nkind: KubeSchedulerConfiguration\n" +
			"profiles: [{plugins: {bind: {enabled: [{name: Mine}], disabled: [{name: DefaultBinder}]}}}]",
	}
	wantOutcomes(t, s, map[string]string{"do node n1; do pod a": "cluster/settle:Mine.stuck"})
}

func TestAMissedWakeUpAfterAResizeOfMemoryIsFound(t *testing.T) {
	s := scriptedSuite(func(framework.Framework) scripted {
		return scripted{filter: func(_ fwk.CycleState, pod *v1.Pod) *fwk.Status {
			if pod.Spec.Containers[0].Resources.Requests.Memory().Value() > 1<<30 {
				return taken
			}
			return nil
		}}
	})
	s.PodRequests, s.NodeCapacity = []string{"memory=1Gi|2Gi"}, []string{"memory=8Gi"}
	wantOutcomes(t, s, map[string]string{"do node n1; do pod a memory=2gi; do pod a memory=1gi": "plugin/wake:Mine.TargetPodResize"})
}

func TestDriftIsFoundInAFilterThatReadsAnotherPluginsState(t *testing.T) {
	s := scriptedSuite(func(framework.Framework) scripted {
		reserved := false
		return scripted{
			reserve: func(context.Context, *v1.Pod, string) *fwk.Status { reserved = true; return nil },
			filter: func(state fwk.CycleState, _ *v1.Pod) *fwk.Status {
				if _, err := state.Read("PreFilterNodeResourcesFit"); err != nil || !reserved {
					return fwk.AsStatus(err)
				}
				return taken
			},
		}
	})
	wantOutcomes(t, s, map[string]string{"do node n1; do pod a": "cluster/restart:Mine"})
}

func TestDriftAtReserveIsFoundOnEveryNode(t *testing.T) {
	s := scriptedSuite(func(framework.Framework) scripted {
		used := false
		return scripted{reserve: func(_ context.Context, pod *v1.Pod, node string) *fwk.Status {
			if used && node == "n2" {
				return taken
			}
			used = used || pod.Name == "a"
			return nil
		}}
	})
	wantOutcomes(t, s, map[string]string{"do node n2; do pod a; do node n1": "cluster/restart:Mine"})
}

func TestARequestThatTheServerLacksMakesARunInconclusive(t *testing.T) {
	s := scriptedSuite(func(h framework.Framework) scripted {
		return scripted{reserve: func(ctx context.Context, pod *v1.Pod, _ string) *fwk.Status {
			_, _ = h.ClientSet().CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.ApplyPatchType, []byte("{}"), metav1.PatchOptions{}) // The plugin ignores the error.
			return nil
		}}
	})
	if got := outcomeOf(t, s, "do node n1; do pod a"); !strings.Contains(got, "server-side apply") {
		t.Errorf("want the request to be named, got %q", got)
	}
}
