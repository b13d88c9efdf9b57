package apiserver

import (
	"cmp"
	"errors"
	"reflect"

	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// checkUID and checkVersion are a request's preconditions. An empty one always holds.

func checkUID(resource Resource, stored Object, uid types.UID) error {
	if uid != "" && uid != stored.GetUID() {
		return conflictOver(resource, stored, "it was created again")
	}
	return nil
}

func checkVersion(resource Resource, stored Object, version string) error {
	if version != "" && version != stored.GetResourceVersion() {
		return conflictOver(resource, stored, "it has changed")
	}
	return nil
}

func conflictOver(resource Resource, o Object, why string) error {
	return apierrors.NewConflict(resource.GroupResource(), o.GetName(), errors.New(why))
}

// rewrite takes an update or a patch, of an object or of its status, and returns what is stored afterwards.
func (s *Server) rewrite(resource Resource, before, sent Object, toStatus bool) (Object, error) {
	if err := checkVersion(resource, before, sent.GetResourceVersion()); err != nil {
		return nil, err
	}
	var errs field.ErrorList
	if checkUID(resource, before, sent.GetUID()) != nil {
		errs = append(errs, field.Forbidden(field.NewPath("metadata", "uid"), "it never changes"))
	}
	after := writablePart(before, sent, toStatus)
	after.SetUID(before.GetUID())
	after.SetResourceVersion(before.GetResourceVersion())
	after.SetCreationTimestamp(before.GetCreationTimestamp())
	after.SetDeletionTimestamp(before.GetDeletionTimestamp())
	if pod, ok := after.(*v1.Pod); ok {
		errs = append(errs, s.validatePodUpdate(before.(*v1.Pod), pod)...)
	}
	if len(errs) > 0 {
		return nil, apierrors.NewInvalid(schema.GroupKind{Group: resource.Group, Kind: resource.Resource}, before.GetName(), errs)
	}
	// A write that changes nothing makes no version, and no watch shows it.
	if !reflect.DeepEqual(before, after) {
		s.commit(resource, before, after)
	}
	return after, nil
}

// writablePart returns the object that was sent, with all that its request cannot change as it was before.
func writablePart(before, sent Object, toStatus bool) Object {
	pod, isPod := sent.(*v1.Pod)
	_, isCustom := sent.(*unstructured.Unstructured)
	switch {
	case toStatus && isPod:
		pod.Spec = before.(*v1.Pod).Spec // Its labels and annotations go through.
		return pod
	case toStatus:
		return withStatusOf(Clone(before), sent)
	case isCustom:
		return sent // Only its definition could say whether its status is apart.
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

// delete takes a client's request. A pod that is on a node, or has a finalizer, only starts to terminate: a step ends it.
func (s *Server) delete(resource Resource, o Object, options metav1.DeleteOptions) error {
	must := ptr.Deref(options.Preconditions, metav1.Preconditions{})
	if err := cmp.Or(checkUID(resource, o, ptr.Deref(must.UID, "")), checkVersion(resource, o, ptr.Deref(must.ResourceVersion, ""))); err != nil {
		return err
	}
	pod, isPod := o.(*v1.Pod)
	graceful := isPod && pod.Spec.NodeName != "" && ptr.Deref(options.GracePeriodSeconds, 1) > 0
	switch {
	case !isPod || !graceful && len(pod.Finalizers) == 0:
		s.commit(resource, o, nil)
	case pod.DeletionTimestamp == nil:
		s.commit(resource, o, Terminating(pod))
	}
	return nil
}
