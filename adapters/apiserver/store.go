package apiserver

import (
	"fmt"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
)

// All returns the objects of a resource, oldest first.
func (s *Server) All(resource Resource) []Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.objects[resource])
}

// Stored is [Server.All] for a resource whose objects have the type T.
func Stored[T Object](s *Server, resource Resource) (list []T) {
	for _, o := range s.All(resource) {
		list = append(list, o.(T))
	}
	return list
}

// HasUID reports whether a resource has an object with the given UID.
func (s *Server) HasUID(resource Resource, uid types.UID) bool {
	return slices.ContainsFunc(s.All(resource), func(o Object) bool { return o.GetUID() == uid })
}

// Find returns the object with the given name, or nil. An empty namespace matches every namespace.
func (s *Server) Find(resource Resource, namespace, name string) Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	o, _ := s.lookUp(resource, namespace, name)
	return o
}

// List returns copies of the objects in a namespace ("" for all namespaces), and the resource version to start a watch from.
func (s *Server) List(resource Resource, namespace string) (items []runtime.Object, version string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.copies(resource, namespace), strconv.Itoa(s.version)
}

// Create stores a new object. The caller must not modify the object afterwards.
func (s *Server) Create(resource Resource, o Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.insert(resource, o)
}

// Add is like [Server.Create], and also sets the first metadata.generation, as a real server does.
func (s *Server) Add(resource Resource, o Object) error {
	setFirstGeneration(resource, o)
	return s.Create(resource, o)
}

// Update replaces the stored object with o, unless o has an outdated resource version. It sets the generation of o,
// and the caller must not modify o afterwards.
func (s *Server) Update(resource Resource, o Object) error {
	return s.Edit(resource, o, func(before Object) (Object, error) {
		setGeneration(resource, before, o)
		return o, checkVersion(resource, before, o.GetResourceVersion())
	})
}

// Edit atomically replaces a stored object with the result of next. Only the namespace and name of named are read.
func (s *Server) Edit(resource Resource, named Object, next func(before Object) (Object, error)) error {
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

// Remove deletes an object at once, ignoring finalizers and grace period. It does nothing if the stored object has a different UID.
func (s *Server) Remove(resource Resource, o Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if before, err := s.lookUp(resource, o.GetNamespace(), o.GetName()); err == nil && before.GetUID() == o.GetUID() {
		s.commit(resource, before, nil)
	}
}

func (s *Server) lookUp(resource Resource, namespace, name string) (Object, error) {
	for _, o := range s.objects[resource] {
		if o.GetName() == name && inNamespace(o, namespace) {
			return o, nil
		}
	}
	return nil, apierrors.NewNotFound(resource.GroupResource(), name)
}

func (s *Server) copies(resource Resource, namespace string) (items []runtime.Object) {
	for _, o := range s.objects[resource] {
		if inNamespace(o, namespace) {
			items = append(items, Clone(o))
		}
	}
	return items
}

func inNamespace(o Object, namespace string) bool {
	return namespace == "" || o.GetNamespace() == namespace
}

// insert stores a new object. It generates a name if the object has none, and a UID and creation timestamp if it has no UID.
func (s *Server) insert(resource Resource, o Object) error {
	next := fmt.Sprintf("%04d", s.version+1)
	if o.GetName() == "" {
		o.SetName(o.GetGenerateName() + next)
	}
	if _, err := s.lookUp(resource, o.GetNamespace(), o.GetName()); err == nil {
		return apierrors.NewAlreadyExists(resource.GroupResource(), o.GetName())
	}
	if o.GetUID() == "" {
		o.SetUID(types.UID("uid-" + next))
		o.SetCreationTimestamp(metav1.Now())
	}
	s.commit(resource, nil, o)
	return nil
}

func (s *Server) commit(resource Resource, before, after Object) {
	s.version++
	switch all := s.objects[resource]; {
	case before == nil:
		s.objects[resource] = append(all, after)
	case after == nil:
		s.objects[resource] = slices.DeleteFunc(all, func(o Object) bool { return o == before })
	default:
		all[slices.Index(all, before)] = after
	}
	if after != nil {
		after.SetResourceVersion(strconv.Itoa(s.version))
	}
	s.publish(&Write{Resource: resource, Version: s.version, Before: before, After: after})
}
