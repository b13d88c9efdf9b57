package plugintest

import (
	"context"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

// deafGate holds pods back until the namespace "other" exists. Its bug is that it registers for no event.
type deafGate struct{ exists func(namespace string) bool }

func newDeafGate(_ context.Context, h framework.Framework) scheduler.NamedPlugin {
	lister := h.SharedInformerFactory().Core().V1().Namespaces().Lister()
	return deafGate{func(name string) bool {
		_, err := lister.Get(name)
		return err == nil
	}}
}

func (deafGate) Name() string { return "Deaf" }

func (deafGate) EventsToRegister(context.Context) ([]fwk.ClusterEventWithHint, error) {
	return nil, nil
}

func (g deafGate) PreEnqueue(context.Context, *v1.Pod) *fwk.Status {
	if g.exists("other") {
		return nil
	}
	return fwk.NewStatus(fwk.UnschedulableAndUnresolvable)
}

func TestAStatefulSuiteBlamesAWriteOnlyIfItIsTheOnlyOneSinceTheRejection(t *testing.T) {
	d := test.Open(t, Suite{Plugins: registryOf("Deaf", newDeafGate), Stateful: true}.Target())
	for steps, want := range map[string]string{
		"do namespace other":                                            "plugin/wake:Deaf.NamespaceAdd",
		"do volume v1; do namespace other":                              "plugin/wake:Deaf.NamespaceAdd",
		"do lag plugins; do namespace other; do volume v1; do catch-up": "",
	} {
		tr, err := trace.Parse("deaf", []byte(strings.ReplaceAll("do node n1; do pod a; "+steps, "; ", "\n")))
		ok(t, err)
		if id, _ := findingOf(t, d, tr); id != want {
			t.Errorf("%s: want %q, got %q", steps, want, id)
		}
	}
}
