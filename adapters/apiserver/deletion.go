package apiserver

import (
	"cmp"

	v1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
)

// Terminating returns a copy of an object with its deletion timestamp set, as at the start of a deletion.
func Terminating[T Object](o T, gracePeriodSeconds int64) T {
	o = Clone(o)
	if o.GetDeletionTimestamp() == nil && o.GetGeneration() > 0 {
		o.SetGeneration(o.GetGeneration() + 1)
	}
	o.SetDeletionTimestamp(ptr.To(metav1.Now()))
	o.SetDeletionGracePeriodSeconds(&gracePeriodSeconds)
	return o
}

// removable reports whether an object is terminating, and has neither a grace period nor a finalizer to wait for.
func removable(o Object) bool {
	return o.GetDeletionTimestamp() != nil && len(o.GetFinalizers()) == 0 && ptr.Deref(o.GetDeletionGracePeriodSeconds(), 0) == 0
}

// StartsRemoval reports whether a write is the first of the two writes that remove a pod. The pod's deletion follows at once.
func (w *Write) StartsRemoval() bool { return w.Before != nil && w.After != nil && removable(w.After) }

// Delete is like [Server.Remove], but a watch of pods sees what it would see on a real server: an update, and then the deletion.
func (s *Server) Delete(resource Resource, o Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored, err := s.lookUp(resource, o.GetNamespace(), o.GetName())
	if err == nil {
		s.removeNow(resource, stored)
	}
	return err
}

// RequestDeletion deletes an object as a client would, so that an object with a finalizer only starts terminating.
func (s *Server) RequestDeletion(resource Resource, o Object) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	stored, err := s.lookUp(resource, o.GetNamespace(), o.GetName())
	if err != nil {
		return err
	}
	return s.delete(resource, stored, metav1.DeleteOptions{})
}

func (s *Server) removeNow(resource Resource, o Object) {
	if resource == Pods {
		last := Terminating(o, 0)
		last.SetFinalizers(nil)
		s.commit(resource, o, last)
		o = last
	}
	s.commit(resource, o, nil)
}

// delete handles a client's delete request. An object with a finalizer only starts terminating. So does a pod that a kubelet must
// stop first, and it stays until a step removes it.
func (s *Server) delete(resource Resource, o Object, options metav1.DeleteOptions) error {
	if err := checkPreconditions(resource, o, options); err != nil {
		return err
	}
	var grace int64
	if pod, isPod := o.(*v1.Pod); isPod && pod.Spec.NodeName != "" && !Finished(pod) {
		grace = ptr.Deref(cmp.Or(options.GracePeriodSeconds, pod.Spec.TerminationGracePeriodSeconds), v1.DefaultTerminationGracePeriodSeconds)
	}
	switch {
	case grace == 0 && len(o.GetFinalizers()) == 0:
		s.removeNow(resource, o)
	case o.GetDeletionTimestamp() == nil || grace < ptr.Deref(o.GetDeletionGracePeriodSeconds(), 0):
		s.commit(resource, o, Terminating(o, grace))
	}
	return nil
}

func checkPreconditions(resource Resource, o Object, options metav1.DeleteOptions) error {
	preconditions := ptr.Deref(options.Preconditions, metav1.Preconditions{})
	return cmp.Or(checkUID(resource, o, ptr.Deref(preconditions.UID, "")), checkVersion(resource, o, ptr.Deref(preconditions.ResourceVersion, "")))
}

// evict handles an eviction. No disruption budget applies, because no pod here is ever running.
func (s *Server) evict(namespace string, eviction *policyv1.Eviction) error {
	before, err := s.lookUp(Pods, namespace, eviction.Name)
	if err != nil {
		return err
	}
	options := ptr.Deref(eviction.DeleteOptions, metav1.DeleteOptions{})
	if err := checkPreconditions(Pods, before, options); err != nil {
		return err
	}
	options.Preconditions = nil // The next write changes the resource version.
	pod := Clone(before.(*v1.Pod))
	setCondition(&pod.Status, v1.DisruptionTarget, v1.ConditionTrue, "EvictionByEvictionAPI")
	s.commit(Pods, before, pod)
	return s.delete(Pods, pod, options)
}
