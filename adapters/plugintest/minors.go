package plugintest

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	fwk "k8s.io/kube-scheduler/framework"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/apis/storage"
	storagevalidation "k8s.io/kubernetes/pkg/apis/storage/validation"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/trace"
)

// This file holds every call whose signature differs between the supported minor releases. With reflection and generics, one
// package builds against all of them, so a user's test needs no change when Kubernetes is upgraded.

// lookUpQueued returns a pod's record from the scheduling queue. GetPod gained a group parameter in 1.37, and a context in 1.38.
func lookUpQueued(ctx context.Context, q queue.SchedulingQueue, pod *v1.Pod) (*framework.QueuedPodInfo, bool) {
	results := scheduler.CallWithWhatFits(reflect.ValueOf(q.GetPod),
		reflect.ValueOf(ctx), reflect.ValueOf(pod.Name), reflect.ValueOf(pod.Namespace), reflect.ValueOf(&pod.Spec).Elem().FieldByName("SchedulingGroup"))
	return results[0].Interface().(*framework.QueuedPodInfo), results[1].Bool()
}

// nominees returns the pods that are nominated to a node. NominatedPodsForNode gained a logger in 1.38, whose zero value logs nothing.
func nominees(profile framework.Framework, node string) []fwk.PodInfo {
	results := scheduler.CallWithWhatFits(reflect.ValueOf(profile.NominatedPodsForNode), reflect.ValueOf(node))
	return results[0].Interface().([]fwk.PodInfo)
}

// podUpdateEvents returns the cluster events that the queue derives from an update of a queued pod. The bool parameter is new in 1.37.
func podUpdateEvents(after, before *v1.Pod) []fwk.ClusterEvent {
	results := scheduler.CallWithWhatFits(reflect.ValueOf(framework.PodSchedulingPropertiesChange), reflect.ValueOf(after), reflect.ValueOf(before), reflect.ValueOf(true))
	return results[0].Interface().([]fwk.ClusterEvent)
}

// validateCSINode and validateCSINodeUpdate use reflection because Kubernetes' functions took an options parameter until 1.35.
func validateCSINode(node *storage.CSINode) field.ErrorList {
	return scheduler.CallWithWhatFits(reflect.ValueOf(storagevalidation.ValidateCSINode), reflect.ValueOf(node))[0].Interface().(field.ErrorList)
}

func validateCSINodeUpdate(node, before *storage.CSINode) field.ErrorList {
	return scheduler.CallWithWhatFits(reflect.ValueOf(storagevalidation.ValidateCSINodeUpdate), reflect.ValueOf(node), reflect.ValueOf(before))[0].Interface().(field.ErrorList)
}

var knownFeatureGates = sync.OnceValue(kube.FeatureGates)

// podValidationOptions returns the validation options that the pods of a trace need, according to the feature gates.
// Kubernetes' own function for this cannot be imported, because it moved to another package in 1.38.
func podValidationOptions() (opts corevalidation.PodValidationOptions) {
	enabled := func(gate featuregate.Feature) bool {
		_, exists := knownFeatureGates()[trace.Feature(gate)]
		return exists && feature.DefaultFeatureGate.Enabled(gate)
	}
	opts.ResourceIsPod, opts.AllowContainerRestartPolicyRules = true, enabled("ContainerRestartRules")
	setFromJSON(&opts, `{"AllowRestartAllContainers": %t}`, enabled("RestartAllContainersOnContainerExits"))
	return opts
}

// setFromJSON sets fields that only some releases have, from formatted JSON. It ignores the fields that this release lacks.
func setFromJSON[T any](into *T, format string, args ...any) {
	_ = json.Unmarshal(fmt.Appendf(nil, format, args...), into) // Every format in this package is valid JSON.
}

// preFilterResult matches PreFilterResult, which moved to another package in 1.35.
type preFilterResult interface {
	~struct{ NodeNames sets.Set[string] }
}

// allowedNodes returns the node names of a PreFilterResult, or nil if every node is allowed.
func allowedNodes[Result preFilterResult](result *Result) sets.Set[string] {
	if result == nil {
		return nil
	}
	return struct{ NodeNames sets.Set[string] }(*result).NodeNames
}

// preFilterOf returns a plugin's PreFilter, or nil if it has none. The first argument only lets the compiler infer Result.
func preFilterOf[Result preFilterResult](_ func(context.Context, fwk.CycleState, *v1.Pod) (*Result, *fwk.Status, sets.Set[string]), plugin scheduler.NamedPlugin) preFilter {
	pre, ok := plugin.(interface {
		PreFilter(context.Context, fwk.CycleState, *v1.Pod, []fwk.NodeInfo) (*Result, *fwk.Status)
	})
	if !ok {
		return nil
	}
	return func(ctx context.Context, state fwk.CycleState, pod *v1.Pod, nodes []fwk.NodeInfo) (sets.Set[string], *fwk.Status) {
		result, status := pre.PreFilter(ctx, state, pod, nodes)
		return allowedNodes(result), status
	}
}
