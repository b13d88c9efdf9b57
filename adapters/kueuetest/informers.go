package kueuetest

import (
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// cacheOptions makes the manager's informers list and watch the server directly, which saves encoding every object.
func cacheOptions(a *api, server *apiserver.Server) cache.Options {
	return cache.Options{
		NewInformer: func(_ toolscache.ListerWatcher, example runtime.Object, _ time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
			return toolscache.NewSharedIndexInformer(listWatch{a, server, a.resourceOf(example)}, example, 0, indexers)
		},
		// A watch sends the server's own objects, which Kueue must not be able to change.
		DefaultTransform: func(o any) (any, error) { return o.(runtime.Object).DeepCopyObject(), nil },
	}
}

type listWatch struct {
	api      *api
	server   *apiserver.Server
	resource apiserver.Resource
}

func (l listWatch) List(metav1.ListOptions) (runtime.Object, error) {
	kind := l.api.catalog.KindOf(l.resource)
	kind.Kind += "List"
	list, err := l.api.scheme.New(kind)
	if err != nil {
		return nil, err
	}
	items, version := l.server.List(l.resource, "")
	list.(metav1.ListInterface).SetResourceVersion(version)
	return list, meta.SetList(list, items)
}

func (l listWatch) Watch(options metav1.ListOptions) (watch.Interface, error) {
	return l.server.Watch(l.resource, options.ResourceVersion), nil
}

// IsWatchListSemanticsUnSupported tells client-go to list before it watches.
func (listWatch) IsWatchListSemanticsUnSupported() bool { return true }
