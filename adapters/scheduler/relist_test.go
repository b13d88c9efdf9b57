package conformance

import (
	"cmp"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"

	"github.com/queueconform/queueconform/target"
)

// Relist hands the pod informer a fresh list, as its reflector does after a broken watch. The reflector
// itself would first wait for a random time, in which timers would fire, and a trace would not replay.
func (a *adapter) Relist() error {
	deltas, err := unexported[cache.Queue](reflect.ValueOf(a.pods), "controller", "config", "Queue")
	if err != nil {
		return err
	}
	a.api.breakWatch()
	pods, version := a.api.list(podResource, "")
	slices.SortFunc(pods, func(a, b runtime.Object) int {
		return cmp.Compare(target.NameOf(a.(object)), target.NameOf(b.(object)))
	})
	items := make([]any, len(pods)) // An informer's queue takes no other type.
	for i, pod := range pods {
		items[i] = pod
	}
	return deltas.Replace(items, version)
}
