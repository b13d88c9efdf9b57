package scheduler

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
)

// Relist hands the pod informer a fresh list, as its reflector does after a broken watch. The reflector
// itself would first wait for a random time, in which timers would fire, and a trace would not replay.
func (a *adapter) Relist() error {
	a.api.BreakWatches()
	pods, version := a.api.List(apiserver.Pods, "")
	slices.SortFunc(pods, func(a, b runtime.Object) int {
		return cmp.Compare(target.NameOf(a.(apiserver.Object)), target.NameOf(b.(apiserver.Object)))
	})
	items := make([]any, len(pods)) // An informer's queue takes no other type.
	for i, pod := range pods {
		items[i] = pod
	}
	return a.podDeltas.Replace(items, version)
}
