package apiserver

import (
	"errors"
	"reflect"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// checkUID returns a conflict if a request names a UID, and the stored object has a different UID.
func checkUID(resource Resource, stored Object, uid types.UID) error {
	if uid != "" && uid != stored.GetUID() {
		return conflict(resource, stored, "the UID differs, because the object was deleted and created again")
	}
	return nil
}

// checkVersion returns a conflict if a request names a resource version, and the stored object has a different version.
func checkVersion(resource Resource, stored Object, version string) error {
	if version != "" && version != stored.GetResourceVersion() {
		return conflict(resource, stored, "the object has been modified")
	}
	return nil
}

func conflict(resource Resource, o Object, why string) error {
	return apierrors.NewConflict(resource.GroupResource(), o.GetName(), errors.New(why))
}

func (s *Server) admit(before, after Object, toStatus bool) error {
	if s.options.Admit == nil {
		return nil
	}
	return s.options.Admit(before, after, toStatus)
}

// applyUpdate handles an update or a patch, of an object or of its status subresource. It returns the resulting object.
func (s *Server) applyUpdate(resource Resource, before, sent Object, toStatus bool) (Object, error) {
	if err := checkVersion(resource, before, sent.GetResourceVersion()); err != nil {
		return nil, err
	}
	var errs field.ErrorList
	if checkUID(resource, before, sent.GetUID()) != nil {
		errs = append(errs, field.Forbidden(field.NewPath("metadata", "uid"), "the field is immutable"))
	}
	after := writablePart(before, sent, toStatus)
	after.SetManagedFields(sent.GetManagedFields())
	after.SetUID(before.GetUID())
	after.SetResourceVersion(before.GetResourceVersion())
	after.SetCreationTimestamp(before.GetCreationTimestamp())
	after.SetDeletionTimestamp(before.GetDeletionTimestamp())
	after.SetDeletionGracePeriodSeconds(before.GetDeletionGracePeriodSeconds())
	if err := s.admit(before, after, toStatus); err != nil {
		return nil, err
	}
	setGeneration(resource, before, after)
	if before.GetDeletionTimestamp() != nil && !sets.New(before.GetFinalizers()...).HasAll(after.GetFinalizers()...) {
		errs = append(errs, field.Forbidden(field.NewPath("metadata", "finalizers"), "a terminating object cannot get a new finalizer"))
	}
	if pod, ok := after.(*v1.Pod); ok {
		errs = append(errs, s.validatePodUpdate(before.(*v1.Pod), pod)...)
	}
	if len(errs) > 0 {
		return nil, apierrors.NewInvalid(schema.GroupKind{Group: resource.Group, Kind: resource.Resource}, before.GetName(), errs)
	}
	switch {
	case removable(after):
		s.commit(resource, before, nil)
	case !equality.Semantic.DeepEqual(before, after):
		// As in kube-apiserver, a write that changes nothing gets no new resource version and causes no watch event.
		s.commit(resource, before, after)
	}
	return after, nil
}

// writablePart drops the changes that a request may not make: a write to /status cannot change the spec, nor any other the status.
func writablePart(before, sent Object, toStatus bool) Object {
	pod, isPod := sent.(*v1.Pod)
	_, isCustom := sent.(*unstructured.Unstructured)
	switch {
	case toStatus && isPod:
		pod.Spec = before.(*v1.Pod).Spec // A write to a pod's status can still change its labels and annotations.
		return pod
	case toStatus:
		return withStatusOf(Clone(before), sent)
	case isCustom:
		return sent // Without the CRD we cannot know whether the status is a subresource.
	default:
		return withStatusOf(sent, before)
	}
}

func withStatusOf(o, source Object) Object {
	if custom, ok := o.(*unstructured.Unstructured); ok {
		custom.Object["status"] = source.(*unstructured.Unstructured).Object["status"]
	} else if status := reflect.ValueOf(o).Elem().FieldByName("Status"); status.IsValid() {
		status.Set(reflect.ValueOf(source).Elem().FieldByName("Status"))
	}
	return o
}

func overwrite(o, source Object) { reflect.ValueOf(o).Elem().Set(reflect.ValueOf(source).Elem()) }
