package plugintest

import (
	"context"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

func tallyOf(t *testing.T, s Suite, steps string) check.Tally {
	t.Helper()
	tr, err := trace.Parse("steps", []byte(strings.ReplaceAll(steps, "; ", "\n")))
	ok(t, err)
	result, err := test.Open(t, s.Target()).Run(t, tr, run.Options{})
	if err != nil || result.Skipped != "" || len(result.Violations) > 0 {
		t.Fatal(err, result.Skipped, result.Violations)
	}
	return result.Tally
}

// busybody rejects every pod at Reserve, and activates the pod again at once.
type busybody struct{ handle framework.Framework }

func (busybody) Name() string { return "Busybody" }

func (b busybody) Reserve(ctx context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) *fwk.Status {
	b.handle.Activate(klog.FromContext(ctx), map[string]*v1.Pod{pod.Name: pod})
	return fwk.NewStatus(fwk.Unschedulable, "not yet")
}

func (busybody) Unreserve(context.Context, fwk.CycleState, *v1.Pod, string) {}

func TestASchedulerThatNeverComesToRestIsInconclusive(t *testing.T) {
	busy := Suite{Plugins: registryOf("Busybody", func(_ context.Context, h framework.Framework) scheduler.NamedPlugin { return busybody{h} })}
	if got := tallyOf(t, busy, "do node n1; do pod a").Unchecked; !strings.Contains(got, "still busy") {
		t.Errorf("want an inconclusive result that says the scheduler was still busy, got %q", got)
	}
	if got := tallyOf(t, Suite{}, "do node n1; do lag attempt; do pod a").Unchecked; got != "" {
		t.Errorf("a lag step must not make the result inconclusive, got %q", got)
	}
}

func TestARejectionCountsAsOneCheck(t *testing.T) {
	const rejected = "do node n1; do pod a repels=x; do pod b app=x"
	for _, steps := range []string{rejected, rejected + "; do volume v1; do volume v2; do volume v3"} {
		if got := tallyOf(t, Suite{}, steps).Checked[wakeRule.Name]; got != 1 {
			t.Errorf("%s: want 1 check, got %d", steps, got)
		}
	}
}
