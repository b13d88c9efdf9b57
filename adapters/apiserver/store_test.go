// The files of this folder are an API server in memory, for the targets that run a whole scheduler.

package conformance

import (
	"fmt"
	"slices"
	"strconv"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
)

// object is any of the API's. One that has been stored is never changed.
type object interface {
	runtime.Object
	metav1.Object
}

func clone[T object](o T) T { return o.DeepCopyObject().(T) }

type apiResource = schema.GroupVersionResource

// apiStore holds a server's objects. Its methods are for steps and controllers, which write what
// they like, each in one atomic move. A client's requests are checked as a real server would.
type apiStore struct {
	mu sync.Mutex
	apiObjects
}

// apiObjects is all that a store's lock guards.
type apiObjects struct {
	objects map[apiResource][]object
	version int
	// written is told of each write, with the lock held. Before is nil for a creation, and after for a deletion.
	written func(resource apiResource, before, after object)
}

func newStore(written func(resource apiResource, before, after object)) *apiStore {
	return &apiStore{apiObjects: apiObjects{objects: map[apiResource][]object{}, written: written}}
}

// serial spells a version so that files named for it sort in order.
func serial(version int) string { return fmt.Sprintf("%04d", version) }

// all returns the objects of a resource, oldest first.
func (s *apiStore) all(resource apiResource) []object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.objects[resource])
}

// find returns an object, or nil. An empty namespace stands for any.
//
//nolint:unused // The target scheduler needs it only for groups, which came with 1.37.
func (s *apiStore) find(resource apiResource, namespace, name string) object {
	s.mu.Lock()
	defer s.mu.Unlock()
	o, _ := s.lookUp(resource, namespace, name)
	return o
}

// list returns copies of a namespace's objects, and the version to watch from.
func (s *apiStore) list(resource apiResource, namespace string) (items []runtime.Object, version string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.copies(resource, namespace), strconv.Itoa(s.version)
}

// create stores an object, which the caller must then leave alone.
func (s *apiStore) create(resource apiResource, o object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.insert(resource, o)
}

// update replaces an object, which the caller must then leave alone.
func (s *apiStore) update(resource apiResource, o object) error {
	return s.edit(resource, o, func(before object) (object, error) { return o, checkVersion(resource, before, o.GetResourceVersion()) })
}

// edit replaces the object that has a name by what a function makes of it.
func (s *apiStore) edit(resource apiResource, named object, next func(before object) (object, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	before, err := s.lookUp(resource, named.GetNamespace(), named.GetName())
	if err != nil {
		return err
	}
	after, err := next(before)
	if err == nil {
		s.commit(resource, before, after)
	}
	return err
}

// remove ends an object at once, whatever its finalizers and grace period. It spares a later one of the same name.
func (s *apiStore) remove(resource apiResource, o object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if before, err := s.lookUp(resource, o.GetNamespace(), o.GetName()); err == nil && before.GetUID() == o.GetUID() {
		s.commit(resource, before, nil)
	}
}

func (a *apiObjects) lookUp(resource apiResource, namespace, name string) (object, error) {
	for _, o := range a.objects[resource] {
		if o.GetName() == name && inNamespace(o, namespace) {
			return o, nil
		}
	}
	return nil, apierrors.NewNotFound(resource.GroupResource(), name)
}

func (a *apiObjects) copies(resource apiResource, namespace string) (items []runtime.Object) {
	for _, o := range a.objects[resource] {
		if inNamespace(o, namespace) {
			items = append(items, clone(o))
		}
	}
	return items
}

func inNamespace(o object, namespace string) bool {
	return namespace == "" || o.GetNamespace() == namespace
}

// insert gives a new object the name, UID and time that it lacks.
func (a *apiObjects) insert(resource apiResource, o object) error {
	next := serial(a.version + 1)
	if o.GetName() == "" {
		o.SetName(o.GetGenerateName() + next)
	}
	if _, err := a.lookUp(resource, o.GetNamespace(), o.GetName()); err == nil {
		return apierrors.NewAlreadyExists(resource.GroupResource(), o.GetName())
	}
	if o.GetUID() == "" {
		o.SetUID(types.UID("uid-" + next))
		o.SetCreationTimestamp(metav1.Now())
	}
	a.commit(resource, nil, o)
	return nil
}

func (a *apiObjects) commit(resource apiResource, before, after object) {
	a.version++
	switch all := a.objects[resource]; {
	case before == nil:
		a.objects[resource] = append(all, after)
	case after == nil:
		a.objects[resource] = slices.DeleteFunc(all, func(o object) bool { return o == before })
	default:
		all[slices.Index(all, before)] = after
	}
	if after != nil {
		after.SetResourceVersion(strconv.Itoa(a.version))
	}
	a.written(resource, before, after)
}
