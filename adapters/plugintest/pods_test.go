package plugintest

import (
	"testing"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/trace"
)

func TestAPodWithRestartRulesIsValidOnlyWithBothFeatureGates(t *testing.T) {
	const rules, restartAll trace.Feature = "ContainerRestartRules", "RestartAllContainersOnContainerExits"
	known := kube.FeatureGates()
	if _, exists := known[restartAll]; !exists || !known[restartAll].Default || known[restartAll].Locked || known[rules].Locked {
		t.Skip("this test needs a release in which both feature gates are on by default, and can be turned off")
	}
	t.Cleanup(func() { ok(t, kube.PrepareProcess(trace.Features{rules: true, restartAll: true})) })
	// Kubernetes refuses the fourth combination, because restartAll depends on rules.
	for _, features := range []trace.Features{{rules: true, restartAll: true}, {rules: true, restartAll: false}, {rules: false, restartAll: false}} {
		ok(t, kube.PrepareProcess(features))
		valid := func(words ...string) bool {
			applied, err := pods.Apply(apiserver.New(apiserver.Options{}), "a", words, func(apiserver.Object) error { return nil })
			ok(t, err)
			return applied
		}
		if !valid() {
			t.Errorf("%v: a pod without restart rules is invalid", features)
		}
		if got, want := valid("restarts=yes"), features[restartAll]; got != want {
			t.Errorf("%v: want valid=%t for a pod with restarts=yes, got %t", features, want, got)
		}
	}
}
