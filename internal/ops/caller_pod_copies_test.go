package ops

import (
	"testing"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestEveryModificationOfAPodCopyIsDetected(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*v1.Pod)
		seen   bool
	}{
		"nothing":              {func(*v1.Pod) {}, false},
		"an equal string":      {func(p *v1.Pod) { p.Name = string([]byte(p.Name)) }, false},
		"a string field":       {func(p *v1.Pod) { p.Status.Message = "queued" }, true},
		"a new list":           {func(p *v1.Pod) { p.Finalizers = []string{"mine"} }, true},
		"a label":              {func(p *v1.Pod) { p.Labels["app"] = "y" }, true},
		"an annotation":        {func(p *v1.Pod) { p.Annotations = map[string]string{"seen": "yes"} }, true},
		"the priority":         {func(p *v1.Pod) { *p.Spec.Priority++ }, true},
		"a toleration":         {func(p *v1.Pod) { p.Spec.Tolerations[0].Key = "other" }, true},
		"the scheduling gates": {func(p *v1.Pod) { p.Spec.SchedulingGates = nil }, true},
	} {
		pod := &v1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: "pod", Labels: map[string]string{"app": "x"}},
			Spec:       v1.PodSpec{Priority: new(int32), Tolerations: []v1.Toleration{{Key: "t"}}, SchedulingGates: []v1.PodSchedulingGate{{Name: "g"}}},
		}
		var given PodCopies
		c.change(given.copy(pod))
		if _, changed := given.Inspect(); (changed != nil) != c.seen {
			t.Errorf("%s: got %v", name, changed)
		}
	}
}
