package plugintest

import (
	"strings"
	"testing"

	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

func TestGistDropsNamesNumbersAndStopWords(t *testing.T) {
	for message, want := range map[string]string{
		"":                 "",
		"Insufficient cpu": "insufficient-cpu",
		"node(s) didn't satisfy existing pods anti-affinity rules": "existing-pods-anti-affinity-rules",
		`persistentvolumeclaim "c1" not found`:                     "persistentvolumeclaim-not-found",
		"pod a needs 3 of the gpus in n1":                          "pod-needs-gpus",
		"one two three four five six":                              "one-two-three-four-five",
	} {
		if got := gist(message); got != want {
			t.Errorf("%q: want %q, got %q", message, want, got)
		}
	}
}

func TestAFindingSaysWhyThePodWasNotWoken(t *testing.T) {
	ignoresAllocatable := mutant{plugin: "NodeResourcesFit", event: fwk.ClusterEvent{Resource: fwk.Node, ActionType: fwk.UpdateNodeAllocatable}}
	for _, c := range []struct {
		suite            Suite
		steps, id, cause string
	}{{
		editing(ignoresAllocatable.apply), "do pod a cpu=3; do node n1 cpu=4",
		"NodeResourcesFit.NodeAllocatable", "NodeResourcesFit is not registered for NodeAllocatable of n1",
	}, {
		Suite{}, "do pod a repels=x; do pod b app=x; do node n2",
		"InterPodAffinity.NodeAdd.existing-pods-anti-affinity-rules", "returned QueueSkip for NodeAdd of n2",
	}, {
		Suite{Plugins: registryOf("Deaf", newDeafGate)}, "do pod a; do namespace other",
		"Deaf.NamespaceAdd", "the scheduler sent no event",
	}} {
		tr, err := trace.Parse(c.id, []byte(strings.ReplaceAll("do node n1; "+c.steps, "; ", "\n")))
		ok(t, err)
		result, err := test.Open(t, c.suite.Target()).Run(t, tr, run.Options{})
		ok(t, err)
		if v := result.Find("plugin/wake:" + c.id); v == nil || !strings.Contains(v.Got, c.cause) {
			t.Errorf("want %s with the message %q, got %v", c.id, c.cause, result.Violations)
		}
	}
}
