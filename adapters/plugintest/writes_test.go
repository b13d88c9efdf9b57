package plugintest

import (
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// The names are part of finding ids, which users store.
func TestTheNameOfTheWriteOfAStep(t *testing.T) {
	kinds := map[string]objects.AnyKind{"node": nodes, "pod": pods, "volume": volumes}
	for steps, want := range map[string]string{
		"node n1":                       "NodeAdd",
		"node n1; node n1 deleted":      "NodeDelete",
		"node n1; node n1 zone=z1":      "NodeLabel",
		"node n1; node n1 taint=t1":     "NodeTaint",
		"node n1; node n1 cordon=yes":   "NodeTaint",
		"node n1; node n1 cpu=4":        "NodeAllocatable",
		"volume v1; volume v1 size=2":   "PersistentVolumeUpdate",
		"pod a app=x":                   "TargetPodLabel",
		"pod a tolerates=t1":            "TargetPodToleration",
		"pod b":                         "UnscheduledPodAdd",
		"pod b gate=yes; pod b gate=no": "UnscheduledPodUngate",
		"pod b on=n1":                   "AssignedPodAdd",
		"pod b on=n1; pod b cpu=2":      "AssignedPodResize",
		"pod b on=n1; pod b deleted":    "AssignedPodDelete",
	} {
		var last *apiserver.Write
		s := apiserver.New(apiserver.Options{OnWrite: func(w *apiserver.Write) { last = w }})
		for step := range strings.SplitSeq("pod a; "+steps, "; ") {
			words := strings.Fields(step)
			if applied, err := kinds[words[0]].Apply(s, words[1], words[2:], func(apiserver.Object) error { return nil }); !applied {
				t.Fatalf("%s did not apply (%v)", step, err)
			}
		}
		if got := (&write{Write: last}).name(s.Find(pods.Resource, "", "a").(*v1.Pod)); got != want {
			t.Errorf("%s: want %s, got %s", steps, want, got)
		}
	}
}

func TestTheNameAndRelevanceOfOtherPodUpdates(t *testing.T) {
	for _, c := range []struct {
		edit     func(*v1.Pod)
		name     string
		relevant bool
	}{
		{func(p *v1.Pod) { p.Spec.NodeName = "n1" }, "AssignedPodAdd", true},
		{func(p *v1.Pod) { *p = *apiserver.Terminating(p, 1) }, "UnscheduledPodTerminate", true},
		{func(p *v1.Pod) { p.Status.NominatedNodeName = "" }, "UnscheduledPodNomination", true},
		{func(p *v1.Pod) { objects.SetAnnotation(p, "team", "red") }, "UnscheduledPodAnnotation", true},
		{func(p *v1.Pod) { p.Status.Conditions = []v1.PodCondition{{Type: v1.PodScheduled}} }, "UnscheduledPodUpdate", false},
	} {
		before := pods.New("b")
		before.UID, before.Status.NominatedNodeName = "b", "n1"
		after := before.DeepCopy()
		c.edit(after)
		w := &write{Write: &apiserver.Write{Before: before, After: after}}
		if name := w.name(pods.New("a")); name != c.name || w.isRelevant() != c.relevant {
			t.Errorf("want %s with relevant=%t, got %s with relevant=%t", c.name, c.relevant, name, w.isRelevant())
		}
	}
}
