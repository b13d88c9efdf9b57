package conformance

import (
	"errors"
	"slices"

	v1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/storage/ephemeral"
	volumehelpers "k8s.io/component-helpers/storage/volume"
)

// reconcile does what the controllers that the scheduler waits for would do. Without them
// a pod would stay in PreBind, and one that their writes wake would seem stranded.
func (s *server) reconcile() error {
	var errs []error
	for _, pod := range stored[*v1.Pod](s, pods.resource) {
		errs = append(errs, s.createEphemeralClaims(pod))
	}
	for _, claim := range stored[*v1.PersistentVolumeClaim](s, claims.resource) {
		if !s.collect(claims.resource, claim) {
			errs = append(errs, s.bindClaim(claim))
		}
	}
	for _, claim := range stored[*resourcev1.ResourceClaim](s, deviceClaims.resource) {
		if claim.Status.Allocation != nil || !s.collect(deviceClaims.resource, claim) {
			errs = append(errs, s.releaseDevices(claim))
		}
	}
	return errors.Join(errs...)
}

func (s *server) has(resource apiResource, uid types.UID) bool {
	return slices.ContainsFunc(s.all(resource), func(o object) bool { return o.GetUID() == uid })
}

// collect removes an object if the pod that owned it is gone, and reports whether it did.
func (s *server) collect(resource apiResource, o object) bool {
	owner := metav1.GetControllerOfNoCopy(o)
	if owner == nil || s.has(pods.resource, owner.UID) {
		return false
	}
	s.remove(resource, o)
	return true
}

func (s *server) createEphemeralClaims(pod *v1.Pod) error {
	for _, volume := range pod.Spec.Volumes {
		name := ephemeral.VolumeClaimName(pod, &volume)
		if volume.Ephemeral == nil || s.find(claims.resource, pod.Namespace, name) != nil {
			continue
		}
		owners := []metav1.OwnerReference{*metav1.NewControllerRef(pod, v1.SchemeGroupVersion.WithKind("Pod"))}
		return s.create(claims.resource, &v1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: pod.Namespace, OwnerReferences: owners},
			Spec:       volume.Ephemeral.VolumeClaimTemplate.Spec,
		})
	}
	return nil
}

// bindClaim completes a binding that a step or the scheduler has begun, and provisions for a node that the scheduler has chosen.
func (s *server) bindClaim(claim *v1.PersistentVolumeClaim) error {
	if claim.Status.Phase == v1.ClaimBound {
		return nil
	}
	all := stored[*v1.PersistentVolume](s, volumes.resource)
	i := slices.IndexFunc(all, func(v *v1.PersistentVolume) bool {
		if v.Spec.ClaimRef != nil {
			return v.Spec.ClaimRef.UID == claim.UID && (claim.Spec.VolumeName == "" || claim.Spec.VolumeName == v.Name)
		}
		return v.Name == claim.Spec.VolumeName && volumehelpers.CheckAccessModes(claim, v) && v.Spec.StorageClassName == *claim.Spec.StorageClassName &&
			v.Spec.Capacity.Storage().Cmp(*claim.Spec.Resources.Requests.Storage()) >= 0
	})
	volume, store := newVolume("for-"+string(claim.UID)), s.create
	switch {
	case i >= 0:
		volume, store = clone(all[i]), s.update
	case claim.Spec.VolumeName == "" && claim.Annotations[volumehelpers.AnnSelectedNode] != "":
		volume.Spec.StorageClassName, volume.Spec.AccessModes, volume.Spec.Capacity = *claim.Spec.StorageClassName, claim.Spec.AccessModes, claim.Spec.Resources.Requests
	default:
		return nil
	}
	volume.Spec.ClaimRef = &v1.ObjectReference{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
	volume.Status.Phase = v1.VolumeBound
	claim = clone(claim)
	claim.Spec.VolumeName, claim.Status.Phase = volume.Name, v1.ClaimBound
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, volumehelpers.AnnBindCompleted, yes)
	return errors.Join(store(volumes.resource, volume), s.update(claims.resource, claim))
}

// releaseDevices ends the reservations of pods that are gone, and with the last one the allocation.
func (s *server) releaseDevices(claim *resourcev1.ResourceClaim) error {
	gone := func(user resourcev1.ResourceClaimConsumerReference) bool { return !s.has(pods.resource, user.UID) }
	if !slices.ContainsFunc(claim.Status.ReservedFor, gone) {
		return nil
	}
	claim = clone(claim)
	claim.Status.ReservedFor = slices.DeleteFunc(claim.Status.ReservedFor, gone)
	if len(claim.Status.ReservedFor) == 0 {
		claim.Status.Allocation, claim.Finalizers = nil, nil
	}
	return s.update(deviceClaims.resource, claim)
}
