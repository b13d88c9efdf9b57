package plugintest

import (
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// gangRule looks for a gang that is only partly bound. The symptom in a finding's id is GangScheduling.
var gangRule = target.Rule[*cluster]{
	RuleInfo: target.RuleInfo{
		Name:     "cluster/gang",
		Sentence: "The scheduler binds at least minCount pods of a gang, or none.",
		Feature:  trace.GenericWorkload,
	},
	AtEnd: atEnd((*cluster).checkGangs),
}

const gangPlugin = "GangScheduling"

func (c *cluster) checkGangs() (checks int, _ *target.Violation) {
	// Bindings are separate writes, so a failed write or a restart can split a gang by design.
	if !groupsEnabled() || c.plugins[gangPlugin] == nil || !c.atRest || c.journal.interrupted() {
		return 0, nil
	}
	for _, group := range c.server.All(podGroups.Resource) {
		bound := slices.DeleteFunc(membersOf(c.server, group.GetName()), func(pod *v1.Pod) bool { return pod.Spec.NodeName == "" })
		if c.changedFromOutside(group.GetName()) || len(bound) == 0 {
			continue
		}
		checks++
		content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(group) // It cannot fail for an API object.
		if least, _, _ := unstructured.NestedInt64(content, "spec", "schedulingPolicy", "gang", "minCount"); int64(len(bound)) < least {
			return checks, &target.Violation{
				Plugin: gangPlugin, Symptom: []string{gangPlugin},
				About: "the bound pods of " + group.GetName(), Want: fmt.Sprint("none, or at least ", least), Got: podNames(bound),
			}
		}
	}
	return checks, nil
}

// changedFromOutside reports whether a step has created a member of a group as bound, or has deleted a member.
func (c *cluster) changedFromOutside(group string) bool {
	return slices.ContainsFunc(c.history, func(w *write) bool {
		pod, isPod := w.Subject().(*v1.Pod)
		return isPod && groupOf(pod) == group && (w.After == nil || w.Before == nil && pod.Spec.NodeName != "")
	})
}
