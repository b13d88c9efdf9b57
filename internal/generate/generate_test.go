package generate_test

import (
	"strings"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var everything = capability.Info{
	Capabilities: ^capability.Set(0),
	Features:     map[trace.Feature]target.FeatureGate{trace.PopFromBackoff: {Default: true}, trace.GenericWorkload: {}, trace.PublishNode: {}},
}

func block(info capability.Info, scope capability.Scope, seed uint64, number int) (traces []trace.Trace) {
	generator, source := generate.New(info, scope), generate.Seeded(seed, number)
	for range generate.BlockSize {
		traces = append(traces, generator.Trace(source))
	}
	return traces
}

func TestABlockDependsOnlyOnItsSeedAndNumber(t *testing.T) {
	text := func(seed uint64, number int) string {
		var b strings.Builder
		for _, tr := range block(everything, capability.Scope{AllFeatures: true, Concurrent: true}, seed, number) {
			b.WriteString(tr.String())
		}
		return b.String()
	}
	if first := text(1, 0); first != text(1, 0) || first == text(2, 0) || first == text(1, 1) {
		t.Error("a block must be the same for the same seed and number, and differ otherwise")
	}
}

func TestGeneratedTracesCanBeParsedAndRunOnTheirTarget(t *testing.T) {
	for _, info := range []capability.Info{everything, {}, {Capabilities: capability.Updates | capability.Events | capability.Nominees}} {
		for _, tr := range block(info, capability.Scope{AllFeatures: true, Concurrent: true}, 1, 0) {
			read, err := trace.Parse("generated", []byte(tr.String()))
			if err != nil || read.String() != tr.String() {
				t.Fatalf("%v\n%s", err, tr)
			}
			if _, lack := ops.Resolve(info, tr, nil); lack != "" {
				t.Fatalf("%s\n%s", lack, tr)
			}
		}
	}
}

func TestOnlySettingsAndFeatureGatesThatAreNotFixedVary(t *testing.T) {
	scope := capability.Scope{
		Settings: map[string]string{"max-backoff": "10s"},
		Features: trace.Features{trace.PublishNode: true}, AllFeatures: true,
	}
	initial, combinations := map[time.Duration]bool{}, map[[2]bool]bool{}
	for _, tr := range block(everything, scope, 1, 0) {
		if tr.Settings.MaxBackoff != 10*time.Second || !tr.Features[trace.PublishNode] || tr.Concurrent() {
			t.Fatalf("a trace is outside the scope:\n%s", tr)
		}
		initial[tr.Settings.InitialBackoff] = true
		combinations[[2]bool{tr.Features[trace.PopFromBackoff], tr.Features[trace.GenericWorkload]}] = true
	}
	if len(initial) < 3 || len(combinations) != 4 {
		t.Errorf("saw %d initial backoffs and %d combinations of feature gates", len(initial), len(combinations))
	}
}

func TestSomeTracesUseManyPriorities(t *testing.T) {
	most := 0
	for number := range 5 {
		for _, tr := range block(capability.Info{Capabilities: capability.Updates | capability.Reprioritizing}, capability.Scope{}, 1, number) {
			priorities := map[int32]bool{}
			for _, step := range tr.Steps {
				priorities[step.Priority] = true
			}
			most = max(most, len(priorities))
		}
	}
	if most <= 64 {
		t.Errorf("no trace has more than %d priorities", most)
	}
}
