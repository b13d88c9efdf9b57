package plugintest

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/informers"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

// outcomeOf runs steps that are joined by semicolons. It returns the id of the first violation, or else why the run is inconclusive.
func outcomeOf(t *testing.T, s Suite, steps string) string {
	t.Helper()
	tr, err := trace.Parse("steps", []byte(strings.ReplaceAll(steps, "; ", "\n")))
	ok(t, err)
	result, err := test.Open(t, s.Target()).Run(t, tr, run.Options{})
	if err != nil || result.Skipped != "" {
		t.Fatal(err, result.Skipped)
	}
	if len(result.Violations) > 0 {
		return result.Violations[0].ID
	}
	return result.Tally.Unchecked
}

func wantOutcomes(t *testing.T, s Suite, want map[string]string) {
	t.Helper()
	for steps, id := range want {
		if got := outcomeOf(t, s, steps); got != id {
			t.Errorf("%s: want %q, got %q", steps, id, got)
		}
	}
}

// onePod lets only one pod run in the cluster. It counts the pods in the snapshot, unless a field gives it a bug.
type onePod struct {
	handle framework.Framework
	// keepsReservations counts a pod from Reserve on for ever. countsOnlyBound ignores assumed pods. wakesItself loops.
	keepsReservations, countsOnlyBound, wakesItself bool
	reservations                                    int
}

func (p onePod) suite() Suite {
	return Suite{Plugins: registryOf("OnePod", func(_ context.Context, h framework.Framework) scheduler.NamedPlugin {
		fresh := p
		fresh.handle = h
		return &fresh
	})}
}

func (*onePod) Name() string { return "OnePod" }

func (p *onePod) Filter(_ context.Context, _ fwk.CycleState, _ *v1.Pod, node fwk.NodeInfo) *fwk.Status {
	count := p.reservations
	for _, info := range node.GetPods() {
		stored, err := p.handle.SharedInformerFactory().Core().V1().Pods().Lister().Pods("default").Get(info.GetPod().Name)
		if !p.countsOnlyBound || err == nil && stored.Spec.NodeName != "" {
			count++
		}
	}
	if count > 0 {
		return fwk.NewStatus(fwk.UnschedulableAndUnresolvable, "taken")
	}
	return nil
}

func (p *onePod) Reserve(context.Context, fwk.CycleState, *v1.Pod, string) *fwk.Status {
	if p.keepsReservations {
		p.reservations++
	}
	return nil
}

func (p *onePod) Unreserve(ctx context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) {
	if p.wakesItself {
		p.handle.Activate(klog.FromContext(ctx), map[string]*v1.Pod{pod.Name: pod})
	}
}

func TestEachRuleBlamesThePluginThatBreaksIt(t *testing.T) {
	const refused, inFlight = "do node n1; do pod a veto=permit", "do node n1; do fault binding held; do pod a; do pod b"
	wantOutcomes(t, onePod{}.suite(), map[string]string{refused: "", inFlight: ""})
	wantOutcomes(t, onePod{keepsReservations: true}.suite(), map[string]string{refused: "cluster/restart:OnePod"})
	wantOutcomes(t, onePod{countsOnlyBound: true}.suite(), map[string]string{inFlight: "cluster/capacity:OnePod"})
	wantOutcomes(t, onePod{wakesItself: true}.suite(), map[string]string{refused: "cluster/settle:OnePod.loop"})
}

func TestABugOfKubernetesIsNotBlamedOnAUsersPlugin(t *testing.T) {
	const overflow = "do node n1; do pod a cpu=10p"
	wantOutcomes(t, Suite{}, map[string]string{overflow: "cluster/capacity:NodeResourcesFit.requests"})
	wantOutcomes(t, onePod{}.suite(), map[string]string{overflow: ""})
}

func TestTheStepsDoWhatTheySay(t *testing.T) {
	wantOutcomes(t, Suite{}, map[string]string{
		"do node n1; do fault binding held; do pod a; expect assumed.n1=a; do catch-up; expect bound.n1=a":                                                "",
		"do node n1; do fault binding held; do pod a; do restart; expect a bound":                                                                         "",
		"do node n1; do lag pod; do fault binding lost; do pod a; do catch-up; expect a bound":                                                            "",
		"do node n1; do pod a cpu=2; do pod b cpu=2; expect b unschedulable; do pod a finished; expect a gone b bound":                                    "",
		"do node n1; do pod a cpu=2; do pod b cpu=2; do lag pod; do pod a deleted; expect b unschedulable; do relist; expect b bound":                     "",
		"do node n1; do pod a cpu=2; do pod b cpu=2; do lag-handler pod scheduler; do pod a deleted; expect b unschedulable; do catch-up; expect b bound": "",
		"do node n1; do pod a cpu=2; do pod b cpu=2 priority=1; expect published.n1=b":                                                                    "",
		"do node n1; do pod a; expect a gated": "expect:unmet",
	})
}

func TestAnInvariantSeesTheObjects(t *testing.T) {
	s := Suite{Invariants: map[string]func(Objects) error{"a-claim-for-each-pod": func(o Objects) error {
		if len(o.Pods()) > len(o.OfKind("PersistentVolumeClaim")) {
			return errors.New("too few claims")
		}
		return nil
	}}}
	wantOutcomes(t, s, map[string]string{"do claim c1; do pod a": "", "do claim c1; do pod a; do pod b": "cluster/invariant:a-claim-for-each-pod"})
}

func TestCommonInformerIdiomsDoNotStopVirtualTime(t *testing.T) {
	idioms := registryOf(vetoName, func(_ context.Context, h framework.Framework) scheduler.NamedPlugin {
		own := informers.NewSharedInformerFactory(h.ClientSet(), 0)
		own.Core().V1().Nodes().Informer()
		own.Start(wait.NeverStop)
		own.WaitForCacheSync(wait.NeverStop)
		return veto{}
	})
	wantOutcomes(t, Suite{Others: idioms}, map[string]string{"do node n1; do pod a; do restart; do pod b; expect bound.n1=a,b": ""})
}

// lateReader requests an undeclared resource only when it sees a pod.
type lateReader struct{ client dynamic.Interface }

func (lateReader) Name() string { return "Late" }

func (r lateReader) Filter(ctx context.Context, _ fwk.CycleState, _ *v1.Pod, _ fwk.NodeInfo) *fwk.Status {
	_, err := r.client.Resource(apiserver.Resource{Group: "example.com", Version: "v1", Resource: "gangs"}).List(ctx, metav1.ListOptions{})
	return fwk.AsStatus(err)
}

func TestAnUndeclaredResourceMakesARunInconclusive(t *testing.T) {
	s := Suite{Plugins: registryOf("Late", func(_ context.Context, h framework.Framework) scheduler.NamedPlugin {
		return lateReader{dynamic.NewForConfigOrDie(h.KubeConfig())}
	})}
	if got := outcomeOf(t, s, "do node n1; do pod a"); !strings.Contains(got, "gangs.v1.example.com") {
		t.Errorf("want the resource to be named, got %q", got)
	}
}

// lockedWriter annotates each pod after its binding, under the lock that its Filter takes too.
type lockedWriter struct {
	mu     sync.RWMutex
	handle framework.Framework
}

func (*lockedWriter) Name() string { return "Writer" }

func (w *lockedWriter) Filter(context.Context, fwk.CycleState, *v1.Pod, fwk.NodeInfo) *fwk.Status {
	w.mu.RLock()
	defer w.mu.RUnlock()
	return nil
}

func (w *lockedWriter) PostBind(ctx context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	patch := []byte(`{"metadata": {"annotations": {"seen": "yes"}}}`)
	_, _ = w.handle.ClientSet().CoreV1().Pods(pod.Namespace).Patch(ctx, pod.Name, types.MergePatchType, patch, metav1.PatchOptions{}) // Only the request matters.
}

func TestAWriteUnderAPluginsLockIsNotHeld(t *testing.T) {
	s := Suite{Plugins: registryOf("Writer", func(_ context.Context, h framework.Framework) scheduler.NamedPlugin { return &lockedWriter{handle: h} })}
	wantOutcomes(t, s, map[string]string{"do node n1; do fault pod held; do pod a; do pod b; expect bound.n1=a,b": ""})
}
