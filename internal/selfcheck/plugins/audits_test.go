package conformance

import (
	"context"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	frameworkruntime "k8s.io/kubernetes/pkg/scheduler/framework/runtime"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/selfcheck/bench"
	"github.com/queueconform/queueconform/trace"
)

func tallyOf(t *testing.T, s suite, steps string) finding.Tally {
	t.Helper()
	tr, err := trace.Parse("steps", []byte(strings.ReplaceAll(steps, "; ", "\n")))
	ok(t, err)
	result, err := bench.Open(t, s.target()).Run(t, tr, driver.Options{})
	if err != nil || result.Skipped != "" || len(result.Violations) > 0 {
		t.Fatal(err, result.Skipped, result.Violations)
	}
	return result.Tally
}

// busybody refuses every pod, and wakes it again at once.
type busybody struct{ handle handle }

func (busybody) Name() string { return "Busybody" }

func (b busybody) Reserve(ctx context.Context, _ fwk.CycleState, pod *v1.Pod, _ string) *fwk.Status {
	b.handle.Activate(klog.FromContext(ctx), map[string]*v1.Pod{pod.Name: pod})
	return fwk.NewStatus(fwk.Unschedulable, "not yet")
}

func (busybody) Unreserve(context.Context, fwk.CycleState, *v1.Pod, string) {}

func TestASchedulerThatNeverRestsIsNoPass(t *testing.T) {
	busy := suite{Plugins: frameworkruntime.Registry{
		//nolint:unparam // The registry fixes the signature.
		"Busybody": func(_ context.Context, _ runtime.Object, h handle) (anyPlugin, error) { return busybody{h}, nil },
	}}
	if got := tallyOf(t, busy, "do node n1; do pod a").Shortfall; !strings.Contains(got, "still busy") {
		t.Errorf("the shortfall is %q", got)
	}
	if got := tallyOf(t, suite{}, "do node n1; do lag attempt; do pod a").Shortfall; got != "" {
		t.Errorf("an attempt that a step holds back gives the shortfall %q", got)
	}
}

func TestARefusalIsCountedOnce(t *testing.T) {
	const refused = "do node n1; do pod a repels=x; do pod b app=x"
	for _, steps := range []string{refused, refused + "; do volume v1; do volume v2; do volume v3"} {
		if got := tallyOf(t, suite{}, steps).Checked[check.PluginWake.Name]; got != 1 {
			t.Errorf("%s: %d checks", steps, got)
		}
	}
}
