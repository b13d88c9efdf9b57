package apiserver

import (
	"context"
	"errors"
	"slices"
	"strconv"

	v1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/kubernetes/scheme"
	clienttesting "k8s.io/client-go/testing"
)

// Clientset returns a typed client that calls the server directly, which is faster than a client built from [Server.Config].
// It has no discovery, dry run or interceptor, so do not give it to a user's code. Once ctx ends, every request except a watch
// fails, so a stopped scheduler cannot write.
func (s *Server) Clientset(ctx context.Context) *fake.Clientset {
	client := &fake.Clientset{}
	client.AddReactor("*", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
		if ctx.Err() != nil {
			return true, nil, ctx.Err()
		}
		o, err := s.serve(action)
		return true, o, err
	})
	client.AddWatchReactor("*", func(action clienttesting.Action) (bool, watch.Interface, error) {
		wanted := action.(clienttesting.WatchAction).GetWatchRestrictions()
		w := &Watch{resource: action.GetResource(), namespace: action.GetNamespace(), selects: selecting(wanted.Labels, wanted.Fields)}
		return true, s.open(w, wanted.ResourceVersion), nil
	})
	return client
}

// serve handles one request other than a watch. It holds the server's lock throughout, so that a patch is atomic.
func (s *Server) serve(action clienttesting.Action) (runtime.Object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if create, ok := action.(clienttesting.CreateActionImpl); ok {
		switch request := create.GetObject().(type) {
		case *v1.Binding:
			return nil, s.bind(action.GetNamespace(), request)
		case *policyv1.Eviction:
			return nil, s.evict(action.GetNamespace(), request)
		}
	}
	if patch, ok := action.(clienttesting.PatchActionImpl); ok && patch.GetPatchType() == types.ApplyPatchType {
		return s.apply(patch)
	}
	t := &tracker{Server: s, toStatus: action.GetSubresource() == "status"}
	_, o, err := clienttesting.ObjectReaction(t)(action)
	return o, err
}

// tracker implements client-go's testing.ObjectTracker for a single request. The caller holds the server's lock.
type tracker struct {
	*Server
	toStatus bool
	// written is the result of the request's update or patch. client-go reads it back, but the update may have removed the object.
	written Object
}

func (t *tracker) Get(resource Resource, namespace, name string, _ ...metav1.GetOptions) (runtime.Object, error) {
	if t.written != nil {
		return Clone(t.written), nil
	}
	o, err := t.lookUp(resource, namespace, name)
	if err != nil {
		return nil, err
	}
	return Clone(o), nil
}

func (t *tracker) List(resource Resource, item schema.GroupVersionKind, namespace string, options ...metav1.ListOptions) (runtime.Object, error) {
	list, err := scheme.Scheme.New(item.GroupVersion().WithKind(item.Kind + "List"))
	if err != nil {
		return nil, err
	}
	byLabel, byField, _ := clienttesting.ExtractFromListOptions(options[0])
	selects := selecting(byLabel, byField)
	list.(metav1.ListInterface).SetResourceVersion(strconv.Itoa(t.version))
	return list, meta.SetList(list, slices.DeleteFunc(t.copies(resource, namespace), func(o runtime.Object) bool { return !selects(o.(Object)) }))
}

func (t *tracker) Create(resource Resource, o runtime.Object, namespace string, _ ...metav1.CreateOptions) error {
	created := Clone(o.(Object))
	created.SetNamespace(namespace)
	created.SetUID("")
	setFirstGeneration(resource, created)
	if pod, ok := created.(*v1.Pod); ok {
		pod.Status = initialStatus(pod)
	}
	if err := t.admit(nil, created, false); err != nil {
		return err
	}
	err := t.insert(resource, created)
	o.(Object).SetName(created.GetName()) // client-go reads the object back by this name, which may be generated.
	return err
}

func (t *tracker) Update(resource Resource, o runtime.Object, namespace string, _ ...metav1.UpdateOptions) error {
	sent := Clone(o.(Object))
	before, err := t.lookUp(resource, namespace, sent.GetName())
	if err != nil {
		return err
	}
	if err := checkUID(resource, before, sent.GetUID()); err != nil {
		return err
	}
	sent.SetManagedFields(t.ownersAfter(resource, before, sent, t.toStatus))
	t.written, err = t.applyUpdate(resource, before, sent, t.toStatus)
	return err
}

// Patch stores an object that client-go has already patched. It overwrites patched with the result, which client-go returns.
func (t *tracker) Patch(resource Resource, patched runtime.Object, namespace string, _ ...metav1.PatchOptions) error {
	sent := patched.(Object)
	before, err := t.lookUp(resource, namespace, sent.GetName())
	if err != nil {
		return err
	}
	sent.SetManagedFields(t.ownersAfter(resource, before, sent, t.toStatus))
	if t.written, err = t.applyUpdate(resource, before, Clone(sent), t.toStatus); err == nil {
		overwrite(sent, Clone(t.written))
	}
	return err
}

func (t *tracker) Delete(resource Resource, namespace, name string, options ...metav1.DeleteOptions) error {
	o, err := t.lookUp(resource, namespace, name)
	if err != nil {
		return err
	}
	return t.delete(resource, o, options[0])
}

// ObjectTracker requires Add, Apply and Watch, but no request calls them.

func (*tracker) Apply(Resource, runtime.Object, string, ...metav1.PatchOptions) error {
	return errors.ErrUnsupported
}

func (*tracker) Add(runtime.Object) error { return errors.ErrUnsupported }

func (*tracker) Watch(Resource, string, ...metav1.ListOptions) (watch.Interface, error) {
	return nil, errors.ErrUnsupported
}
