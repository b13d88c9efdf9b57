package plugintest

import (
	"errors"
	"slices"

	v1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/storage/ephemeral"
	volumehelpers "k8s.io/component-helpers/storage/volume"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// controllers stands in for the volume, ResourceClaim and garbage collection controllers that the scheduler depends on.
// Without them a pod would wait in PreBind for ever, or would look stranded while it waits for a controller's write.
type controllers struct{ *apiserver.Server }

func (s controllers) reconcile() error {
	var errs []error
	for _, pod := range podsOf(s.Server) {
		errs = append(errs, s.createEphemeralClaims(pod))
	}
	for _, claim := range apiserver.Stored[*v1.PersistentVolumeClaim](s.Server, claims.Resource) {
		if !s.deleteIfOrphaned(claims.Resource, claim) {
			errs = append(errs, s.bindClaim(claim))
		}
	}
	for _, claim := range apiserver.Stored[*resourcev1.ResourceClaim](s.Server, deviceClaims.Resource) {
		if len(claim.Status.ReservedFor) > 0 || !s.deleteIfOrphaned(deviceClaims.Resource, claim) {
			errs = append(errs, s.updateUsers(claim))
		}
	}
	return errors.Join(errs...)
}

// deleteIfOrphaned deletes an object whose owning pod is gone, as the garbage collector would. It reports whether it did.
func (s controllers) deleteIfOrphaned(resource apiserver.Resource, o apiserver.Object) bool {
	owner := metav1.GetControllerOfNoCopy(o)
	if owner == nil || s.HasUID(pods.Resource, owner.UID) {
		return false
	}
	s.Remove(resource, o)
	return true
}

func (s controllers) createEphemeralClaims(pod *v1.Pod) error {
	for _, volume := range pod.Spec.Volumes {
		name := ephemeral.VolumeClaimName(pod, &volume)
		if volume.Ephemeral == nil || s.Find(claims.Resource, pod.Namespace, name) != nil {
			continue
		}
		owners := []metav1.OwnerReference{*metav1.NewControllerRef(pod, v1.SchemeGroupVersion.WithKind("Pod"))}
		return s.Create(claims.Resource, &v1.PersistentVolumeClaim{
			ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: pod.Namespace, OwnerReferences: owners},
			Spec:       volume.Ephemeral.VolumeClaimTemplate.Spec,
		})
	}
	return nil
}

// bindClaim binds a claim and a volume if either names the other, or else provisions a volume once the scheduler has selected a node.
func (s controllers) bindClaim(claim *v1.PersistentVolumeClaim) error {
	if claim.Status.Phase == v1.ClaimBound {
		return nil
	}
	all := apiserver.Stored[*v1.PersistentVolume](s.Server, volumes.Resource)
	i := slices.IndexFunc(all, func(v *v1.PersistentVolume) bool {
		if v.Spec.ClaimRef != nil {
			return v.Spec.ClaimRef.UID == claim.UID && (claim.Spec.VolumeName == "" || claim.Spec.VolumeName == v.Name)
		}
		return v.Name == claim.Spec.VolumeName && volumehelpers.CheckAccessModes(claim, v) && v.Spec.StorageClassName == *claim.Spec.StorageClassName &&
			v.Spec.Capacity.Storage().Cmp(*claim.Spec.Resources.Requests.Storage()) >= 0
	})
	volume, store := newVolume("for-"+string(claim.UID)), s.Create
	switch {
	case i >= 0:
		volume, store = apiserver.Clone(all[i]), s.Update
	case claim.Spec.VolumeName == "" && claim.Annotations[volumehelpers.AnnSelectedNode] != "":
		volume.Spec.StorageClassName, volume.Spec.AccessModes, volume.Spec.Capacity = *claim.Spec.StorageClassName, claim.Spec.AccessModes, claim.Spec.Resources.Requests
	default:
		return nil
	}
	volume.Spec.ClaimRef = &v1.ObjectReference{APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
	volume.Status.Phase = v1.VolumeBound
	claim = apiserver.Clone(claim)
	claim.Spec.VolumeName, claim.Status.Phase = volume.Name, v1.ClaimBound
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, volumehelpers.AnnBindCompleted, yes)
	return errors.Join(store(volumes.Resource, volume), s.Update(claims.Resource, claim))
}

// updateUsers makes a claim's status.reservedFor list the bound pods that use the claim, and no pod that is finished or deleted.
// It deallocates the claim when the last pod goes, or when an unused claim is being deleted.
func (s controllers) updateUsers(claim *resourcev1.ResourceClaim) error {
	running := slices.DeleteFunc(podsOf(s.Server), apiserver.Finished)
	users := slices.DeleteFunc(slices.Clone(claim.Status.ReservedFor), func(user resourcev1.ResourceClaimConsumerReference) bool {
		return !slices.ContainsFunc(running, withUID(user.UID))
	})
	for _, pod := range running {
		user := resourcev1.ResourceClaimConsumerReference{Resource: "pods", Name: pod.Name, UID: pod.UID}
		uses := pod.Spec.NodeName != "" && pod.Namespace == claim.Namespace && slices.Contains(deviceClaimsOf(pod), claim.Name)
		if uses && claim.Status.Allocation != nil && !slices.Contains(users, user) {
			users = append(users, user)
		}
	}
	if claim.DeletionTimestamp != nil && len(users) == 0 {
		s.Remove(deviceClaims.Resource, claim)
		return nil
	}
	if slices.Equal(users, claim.Status.ReservedFor) {
		return nil
	}
	claim = apiserver.Clone(claim)
	if claim.Status.ReservedFor = users; len(users) == 0 {
		claim.Status.Allocation, claim.Finalizers = nil, nil
	}
	return s.Update(deviceClaims.Resource, claim)
}
