package plugintest

import (
	"maps"
	"reflect"
	"slices"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/component-base/featuregate"
	"k8s.io/kubernetes/pkg/api/legacyscheme"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/trace"
)

// Kubernetes has PodGroup objects from 1.36, under a different API version in each release. So this file uses no Go type of theirs.

// podGroupKind is the newest version of PodGroup that this release has. It is empty if the release has none.
var podGroupKind = func() schema.GroupVersionKind {
	for _, version := range []string{"v1", "v1beta1", "v1alpha2"} {
		if kind := (schema.GroupVersionKind{Group: "scheduling.k8s.io", Version: version, Kind: "PodGroup"}); scheme.Scheme.Recognizes(kind) {
			return kind
		}
	}
	return schema.GroupVersionKind{}
}()

func groupsEnabled() bool {
	return !podGroupKind.Empty() && feature.DefaultFeatureGate.Enabled(featuregate.Feature(trace.GenericWorkload))
}

var podGroups = objects.Kind[apiserver.Object]{
	Step: "pod-group", Names: []string{"g1", "g2"}, Resource: podGroupKind.GroupVersion().WithResource("podgroups"),
	New: func(string) apiserver.Object {
		group := emptyObject(podGroupKind)
		setFromJSON(&group, `{"metadata": {"namespace": "default"}, "spec": {"priority": 0, "schedulingPolicy": {"gang": {"minCount": 2}}}}`)
		return group
	},
	Fields: []objects.Field[apiserver.Object]{groupMinCount, groupPriority},
	Valid: func(o, _ apiserver.Object) bool {
		legacyscheme.Scheme.Default(o)
		return groupsEnabled()
	},
	// A finalizer keeps a PodGroup while it has pods.
	Protected: func(s *apiserver.Server, group apiserver.Object) bool { return len(membersOf(s, group.GetName())) > 0 },
}

var (
	groupMinCount = objects.Immutable("min-count=3", func(g apiserver.Object, n string) {
		setFromJSON(&g, `{"spec": {"schedulingPolicy": {"gang": {"minCount": %s}}}}`, n)
	})
	groupPriority = objects.Immutable("priority=1", func(g apiserver.Object, n string) { setFromJSON(&g, `{"spec": {"priority": %s}}`, n) })
	podMemberOf   = objects.Immutable("member-of=g1|g2", func(p *v1.Pod, group string) {
		if groupsEnabled() {
			setFromJSON(&p.Spec, `{"schedulingGroup": {"podGroupName": %q}}`, group)
		}
	})
)

// groupOf returns the name of a pod's PodGroup, or "".
func groupOf(pod *v1.Pod) string {
	if podGroupKind.Empty() {
		return ""
	}
	group := reflect.ValueOf(&pod.Spec).Elem().FieldByName("SchedulingGroup")
	if group.IsNil() {
		return ""
	}
	return group.Elem().FieldByName("PodGroupName").Elem().String()
}

func membersOf(s *apiserver.Server, group string) []*v1.Pod {
	return slices.DeleteFunc(podsOf(s), func(pod *v1.Pod) bool { return groupOf(pod) != group || pod.Namespace != metav1.NamespaceDefault })
}

// withGangScheduling turns on the gang plugin together with pod groups, in the releases in which it has a feature gate of its own.
func withGangScheduling(features trace.Features) trace.Features {
	const gangs = "GangScheduling"
	_, fixed := features[gangs]
	if _, exists := knownFeatureGates()[gangs]; !exists || fixed {
		return features
	}
	features = maps.Clone(features)
	features[gangs] = features[trace.GenericWorkload]
	return features
}

func gangThemes() []objects.Theme {
	if podGroupKind.Empty() {
		return nil
	}
	first := podMemberOf.Is("g1")
	return []objects.Theme{{
		Name: "gangs", Feature: trace.GenericWorkload,
		Opening: forms{podGroups.Named("g1").Write(groupMinCount.Maybe()), podGroups.Named("g2").Write(), pods.Named("a").Write(first, podCPU.Is("1"))},
		Steps: forms{
			pods.Write(podMemberOf, podCPU.Is("1", "2")), pods.Write(podMemberOf, podCPU.Is("1"), podVeto.Maybe()), pods.Write(podMemberOf, podPort),
			pods.Write(podCPU.Is("1", "2"), podPriority.Maybe()), pods.Delete(), finishPod, someNode.Write(nodeCPU), nodes.Write(),
			podGroups.Write(groupMinCount.Maybe()), podGroups.Delete(), objects.Fault(bindingWrite, statusWrite, podGroups.Step), objects.CatchUp, objects.Restart,
		},
	}, {
		Name: "gang-placement", Feature: trace.GenericWorkload,
		Opening: forms{podGroups.Named("g1").Write(), nodes.Named("n2").Write(nodeZone.Maybe())},
		Steps: forms{
			pods.Write(first, podApp), pods.Write(first, podApp.Maybe(), podRepels, podBy.Maybe()), pods.Write(first, podApp.Maybe(), podSeeks),
			pods.Write(first, podApp.Is("x"), podSpreads.Is("x")), pods.Write(first, podISCSI), pods.Delete(), someNode.Write(nodeZone),
		},
	}}
}
