package test_test

import (
	"regexp"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/queueconform/queueconform/trace"
)

func TestStoredTracesAreWrittenBackUnchanged(t *testing.T) {
	comments := regexp.MustCompile(`(?m)^#.*\n`)
	for _, pattern := range []string{"testdata/*.trace", "testdata/known*/*/*.trace", "testdata/decoded/*.trace"} {
		for _, path := range glob(t, pattern) {
			tr, err := trace.ReadFile(path)
			if err != nil {
				t.Error(err)
				continue
			}
			if diff := cmp.Diff(comments.ReplaceAllString(read(t, path), ""), tr.String()); diff != "" {
				t.Errorf("%s (-stored +written):\n%s", path, diff)
			}
		}
	}
}

// The round trip above would miss a word whose meaning changed in both the parser and the writer.
func TestEveryWordOfATraceKeepsItsMeaning(t *testing.T) {
	got, err := trace.ReadFile("testdata/every-step.trace")
	if err != nil {
		t.Fatal(err)
	}
	want := trace.Trace{
		Finding:  "gauge/pending:gated-low",
		Settings: trace.Settings{InitialBackoff: 250 * time.Millisecond, MaxBackoff: 90 * time.Second, MaxUnschedulable: time.Hour},
		Features: trace.Features{trace.PopFromBackoff: false, trace.GenericWorkload: true, trace.PublishNode: true},
		Schedule: 7,
		Steps: []trace.Step{
			{Op: trace.Add, Pod: "a", Priority: -3, Changes: trace.Gates | trace.Hold | trace.Nominated, Node: "n1", Group: "g"},
			{Op: trace.Update, Pod: "a", Changes: trace.Label | trace.Toleration | trace.Annotation | trace.DropGates | trace.Unhold | trace.Nominated},
			{Op: trace.Update, Pod: "a", Changes: trace.Hold | trace.Nominated, Node: "n2"},
			{Op: trace.Gate, Pod: "a", Error: true},
			{Op: trace.Ungate, Pod: "a"},
			{Op: trace.Pop},
			{Op: trace.Pop, Wait: true},
			{Op: trace.Fail, Pod: "a", Plugins: trace.FitPlugin.Set() | trace.AffinityPlugin.Set(), Pending: trace.AffinityPlugin.Set()},
			{Op: trace.Fail, Pod: "b", Concurrent: true},
			{Op: trace.Event, Trigger: trace.QuotaEvent, Pod: "a", Error: true, Concurrent: true},
			{Op: trace.Event, Trigger: trace.NodeEvent},
			{Op: trace.Done, Pod: "a"},
			{Op: trace.Activate, Pod: "a"},
			{Op: trace.Advance, Duration: 1500 * time.Millisecond},
			{Op: trace.Nominate, Pod: "a", Node: "n1"},
			{Op: trace.Nominate, Pod: "a"},
			{Op: trace.Assume, Pod: "a", Node: "n1", Exclusive: true},
			{Op: trace.Bind, Pod: "a"},
			{Op: trace.Bind, Pod: "a", Error: true},
			{Op: trace.Restart},
			{Op: trace.Lag},
			{Op: trace.CatchUp},
			{Op: trace.AddGroup, Group: "g", Priority: 2},
			{Op: trace.EndGroup, Group: "g", Outcome: trace.Rejected},
			{Op: trace.DeleteGroup, Group: "g"},
			{Op: trace.Withdraw, Pod: "a"},
			{Op: trace.Delete, Pod: "a"},
			{Op: trace.Close},
			{Op: trace.Expect, Expectations: []trace.Expectation{
				{Subject: trace.PodPlace, Name: "a", Want: "in-flight"},
				{Subject: trace.PendingGauge, Name: "gated", Want: "1"},
				{Subject: trace.PluginGauge, Name: "fit", Want: "0"},
				{Subject: trace.NominatedPods, Name: "n1", Want: "a,b"},
				{Subject: trace.PublishedPods, Name: "n2"},
				{Subject: trace.AssumedPods, Name: "n1", Want: "a"},
			}},
		},
	}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(trace.Step{}, "Line")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
