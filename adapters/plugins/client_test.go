package conformance

import (
	"errors"
	"strconv"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/kubernetes/scheme"
	clienttesting "k8s.io/client-go/testing"
)

// client returns the scheduler's own connection, which encodes nothing but patches.
func (s *server) client() *fake.Clientset {
	client, react := &fake.Clientset{}, clienttesting.ObjectReaction(tracker{s})
	client.AddReactor("create", "pods", func(action clienttesting.Action) (bool, runtime.Object, error) {
		binding, binds := action.(clienttesting.CreateAction).GetObject().(*v1.Binding)
		if !binds {
			return false, nil, nil
		}
		return true, nil, s.bind(binding)
	})
	client.AddReactor("*", "*", react)
	client.AddWatchReactor("*", func(action clienttesting.Action) (bool, watch.Interface, error) {
		since := action.(clienttesting.WatchAction).GetWatchRestrictions().ResourceVersion
		return true, s.watch(action.GetResource(), action.GetNamespace(), since, false), nil
	})
	return client
}

// tracker is the server as client-go's fakes want it.
type tracker struct{ *server }

func (t tracker) Get(resource apiResource, namespace, name string, _ ...metav1.GetOptions) (runtime.Object, error) {
	o := t.find(resource, namespace, name)
	if o == nil {
		return nil, apierrors.NewNotFound(resource.GroupResource(), name)
	}
	return clone(o), nil
}

func (t tracker) List(resource apiResource, item schema.GroupVersionKind, namespace string, _ ...metav1.ListOptions) (runtime.Object, error) {
	list, err := scheme.Scheme.New(item.GroupVersion().WithKind(item.Kind + "List"))
	if err != nil {
		return nil, err
	}
	items, version := t.list(resource, namespace)
	list.(metav1.ListInterface).SetResourceVersion(version)
	return list, meta.SetList(list, items)
}

// list returns copies of a namespace's objects, and the version to watch from.
func (s *server) list(resource apiResource, namespace string) (items []runtime.Object, version string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range s.objects[resource] {
		if namespace == "" || o.GetNamespace() == namespace {
			items = append(items, clone(o))
		}
	}
	return items, strconv.Itoa(s.version)
}

func (t tracker) Create(resource apiResource, o runtime.Object, namespace string, _ ...metav1.CreateOptions) error {
	created := clone(o.(object))
	created.SetNamespace(namespace)
	err := t.create(resource, created)
	o.(object).SetName(created.GetName()) // The fake looks a generated name up by this.
	return err
}

func (t tracker) Update(resource apiResource, o runtime.Object, _ string, _ ...metav1.UpdateOptions) error {
	return t.update(resource, clone(o.(object)))
}

func (t tracker) Patch(resource apiResource, patched runtime.Object, _ string, _ ...metav1.PatchOptions) error {
	next := clone(patched.(object))
	err := t.update(resource, next)
	patched.(object).SetResourceVersion(next.GetResourceVersion())
	return err
}

func (t tracker) Delete(resource apiResource, namespace, name string, _ ...metav1.DeleteOptions) error {
	o := t.find(resource, namespace, name)
	if o == nil {
		return apierrors.NewNotFound(resource.GroupResource(), name)
	}
	return t.delete(resource, o)
}

func (t tracker) Watch(resource apiResource, namespace string, _ ...metav1.ListOptions) (watch.Interface, error) {
	return t.watch(resource, namespace, "", false), nil
}

func (tracker) Add(runtime.Object) error { return errors.ErrUnsupported }

func (tracker) Apply(apiResource, runtime.Object, string, ...metav1.PatchOptions) error {
	return errors.New("the suite's API server has no server-side apply")
}
