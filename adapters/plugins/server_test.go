package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// object is any of the API's. One that has been stored is never changed.
type object interface {
	runtime.Object
	metav1.Object
}

func clone[T object](o T) T { return o.DeepCopyObject().(T) }

type apiResource = schema.GroupVersionResource

// server is an API server in memory. Its watches show a write only when that is delivered.
type server struct {
	catalog catalog
	// newlyWatched is set whenever a plugin opens a watch.
	newlyWatched atomic.Bool

	mu      sync.Mutex
	objects map[apiResource][]object
	version int
	watches []*watcher
	// pending holds the writes that some watch has yet to show, oldest first.
	pending []*write
	// misuse is the first request that shows the suite to be wrongly declared.
	misuse error
}

func newServer(served catalog) *server {
	return &server{catalog: served, objects: map[apiResource][]object{}}
}

func (s *server) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.misuse = cmp.Or(s.misuse, err)
}

func (s *server) failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.misuse
}

// serial spells a version so that files named for it sort in order.
func serial(version int) string { return fmt.Sprintf("%04d", version) }

// all returns the objects of a resource, oldest first.
func (s *server) all(resource apiResource) []object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.objects[resource])
}

// find returns an object, or nil. An empty namespace stands for any.
func (s *server) find(resource apiResource, namespace, name string) object {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.index(resource, namespace, name); i >= 0 {
		return s.objects[resource][i]
	}
	return nil
}

func (s *server) index(resource apiResource, namespace, name string) int {
	return slices.IndexFunc(s.objects[resource], func(o object) bool {
		return o.GetName() == name && (namespace == "" || o.GetNamespace() == namespace)
	})
}

// create stores an object, which the caller must then leave alone.
func (s *server) create(resource apiResource, o object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := serial(s.version + 1)
	if o.GetName() == "" {
		o.SetName(o.GetGenerateName() + next)
	}
	if s.index(resource, o.GetNamespace(), o.GetName()) >= 0 {
		return apierrors.NewAlreadyExists(resource.GroupResource(), o.GetName())
	}
	o.SetUID(types.UID("uid-" + next))
	o.SetCreationTimestamp(metav1.Now())
	s.objects[resource] = append(s.objects[resource], o)
	s.commit(resource, nil, o)
	return nil
}

// update replaces an object, which the caller must then leave alone.
func (s *server) update(resource apiResource, o object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.index(resource, o.GetNamespace(), o.GetName())
	if i < 0 {
		return apierrors.NewNotFound(resource.GroupResource(), o.GetName())
	}
	before := s.objects[resource][i]
	if version := o.GetResourceVersion(); version != "" && version != before.GetResourceVersion() {
		return apierrors.NewConflict(resource.GroupResource(), o.GetName(), errors.New("it has changed"))
	}
	s.objects[resource][i] = o
	s.commit(resource, before, o)
	return nil
}

// remove ends an object at once, whatever its finalizers and grace period.
func (s *server) remove(resource apiResource, o object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := s.index(resource, o.GetNamespace(), o.GetName()); i >= 0 {
		s.commit(resource, s.objects[resource][i], nil)
		s.objects[resource] = slices.Delete(s.objects[resource], i, i+1)
	}
}

func (s *server) commit(resource apiResource, before, after object) {
	s.version++
	if after != nil {
		after.SetResourceVersion(strconv.Itoa(s.version))
	}
	s.pending = append(s.pending, &write{resource: resource, version: s.version, before: before, after: after})
}

// delete is what a client asks for. A pod that is on a node only starts to terminate, or no nomination would last.
func (s *server) delete(resource apiResource, o object) error {
	pod, isPod := o.(*v1.Pod)
	switch {
	case !isPod || pod.Spec.NodeName == "":
		s.remove(resource, o)
	case pod.DeletionTimestamp == nil:
		pod = clone(pod)
		pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = ptr.To(metav1.Now()), pod.Spec.TerminationGracePeriodSeconds
		return s.update(resource, pod)
	}
	return nil
}

func (s *server) bind(binding *v1.Binding) error {
	pod, exists := s.find(pods.resource, binding.Namespace, binding.Name).(*v1.Pod)
	switch {
	case !exists:
		return apierrors.NewNotFound(pods.resource.GroupResource(), binding.Name)
	case pod.UID != binding.UID || pod.Spec.NodeName != "":
		return apierrors.NewConflict(pods.resource.GroupResource(), pod.Name, errors.New("it is bound, or was created again"))
	}
	pod = clone(pod)
	pod.Spec.NodeName, pod.Status.NominatedNodeName = binding.Target.Name, ""
	return s.update(pods.resource, pod)
}

// stored returns the objects of a kind, oldest first.
func stored[T object](s *server, resource apiResource) (list []T) {
	for _, o := range s.all(resource) {
		list = append(list, o.(T))
	}
	return list
}
