package plugintest

import (
	"slices"

	v1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	volumehelpers "k8s.io/component-helpers/storage/volume"
	"k8s.io/kubernetes/pkg/apis/core"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/apis/storage"
	"k8s.io/kubernetes/pkg/apis/storage/validation"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

var storageKinds = []objects.AnyKind{claims, volumes, classes, csiDrivers, csiNodes, capacities, attachments}

// csiDriver is the name of the CSI driver that the storage classes and volumes use.
const csiDriver = "disks"

func gibibytes(n string) resource.Quantity { return resource.MustParse(n + "Gi") }

func sized(n string) v1.ResourceList { return v1.ResourceList{v1.ResourceStorage: gibibytes(n)} }

var (
	readWriteOnce    = []v1.PersistentVolumeAccessMode{v1.ReadWriteOnce}
	readWriteOncePod = []v1.PersistentVolumeAccessMode{v1.ReadWriteOncePod}
)

func claimOf(class string) v1.PersistentVolumeClaimSpec {
	return v1.PersistentVolumeClaimSpec{StorageClassName: &class, AccessModes: readWriteOnce, Resources: v1.VolumeResourceRequirements{Requests: sized("1")}}
}

var claims = objects.Kind[*v1.PersistentVolumeClaim]{
	Step: "claim", Names: []string{"c1", "c2", "c3"}, Resource: v1.SchemeGroupVersion.WithResource("persistentvolumeclaims"),
	New: func(string) *v1.PersistentVolumeClaim {
		return &v1.PersistentVolumeClaim{ObjectMeta: inDefault, Spec: claimOf("s1")}
	},
	Fields: []objects.Field[*v1.PersistentVolumeClaim]{claimClass, claimSize, claimAccess, claimVolume},
	Valid: validatedBy(func(c *core.PersistentVolumeClaim) field.ErrorList {
		return corevalidation.ValidatePersistentVolumeClaim(c, corevalidation.ValidationOptionsForPersistentVolumeClaim(c, nil))
	}, func(c, before *core.PersistentVolumeClaim) field.ErrorList {
		return corevalidation.ValidatePersistentVolumeClaimUpdate(c, before, corevalidation.ValidationOptionsForPersistentVolumeClaim(c, before))
	}),
	Protected: func(s *apiserver.Server, c *v1.PersistentVolumeClaim) bool {
		return slices.ContainsFunc(apiserver.Stored[*v1.Pod](s, apiserver.Pods), func(p *v1.Pod) bool {
			return mounts(p, c) && p.Spec.NodeName != ""
		})
	},
}

var (
	claimClass  = objects.Immutable("class=s2", func(c *v1.PersistentVolumeClaim, class string) { c.Spec.StorageClassName = &class })
	claimSize   = objects.Immutable("size=2", func(c *v1.PersistentVolumeClaim, n string) { c.Spec.Resources.Requests = sized(n) })
	claimAccess = objects.Immutable("access=one-pod", func(c *v1.PersistentVolumeClaim, _ string) { c.Spec.AccessModes = readWriteOncePod })
	claimVolume = objects.Mutable("volume=v1|v2|v3", func(c *v1.PersistentVolumeClaim, volume string) { c.Spec.VolumeName = volume })
)

func newVolume(name string) *v1.PersistentVolume {
	return &v1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: v1.PersistentVolumeSpec{
			StorageClassName: "s1", AccessModes: readWriteOnce, Capacity: sized("1"), VolumeMode: ptr.To(v1.PersistentVolumeFilesystem),
			PersistentVolumeSource: v1.PersistentVolumeSource{CSI: &v1.CSIPersistentVolumeSource{Driver: csiDriver, VolumeHandle: name}},
		},
		Status: v1.PersistentVolumeStatus{Phase: v1.VolumeAvailable},
	}
}

var volumes = objects.Kind[*v1.PersistentVolume]{
	Step: "volume", Names: []string{"v1", "v2", "v3"}, Resource: v1.SchemeGroupVersion.WithResource("persistentvolumes"),
	New:    func(name string) *v1.PersistentVolume { return newVolume(name) },
	Fields: []objects.Field[*v1.PersistentVolume]{volumeZone, volumeClass, volumeSize, volumeAccess, volumeReach},
	Valid: validatedBy(func(v *core.PersistentVolume) field.ErrorList {
		return corevalidation.ValidatePersistentVolume(v, corevalidation.ValidationOptionsForPersistentVolume(v, nil))
	}, func(v, before *core.PersistentVolume) field.ErrorList {
		return corevalidation.ValidatePersistentVolumeUpdate(v, before, corevalidation.ValidationOptionsForPersistentVolume(v, before))
	}),
	Protected: func(s *apiserver.Server, v *v1.PersistentVolume) bool {
		attached := slices.ContainsFunc(apiserver.Stored[*storagev1.VolumeAttachment](s, attachments.Resource), func(a *storagev1.VolumeAttachment) bool {
			return *a.Spec.Source.PersistentVolumeName == v.Name
		})
		return attached || v.Spec.ClaimRef != nil && s.HasUID(claims.Resource, v.Spec.ClaimRef.UID)
	},
}

var (
	volumeZone   = objects.Label[*v1.PersistentVolume]("zone=z1|z2|none", v1.LabelTopologyZone)
	volumeClass  = objects.Mutable("class=s1|s2", func(v *v1.PersistentVolume, class string) { v.Spec.StorageClassName = class })
	volumeSize   = objects.Mutable("size=1|2", func(v *v1.PersistentVolume, n string) { v.Spec.Capacity = sized(n) })
	volumeAccess = objects.Immutable("access=one-pod", func(v *v1.PersistentVolume, _ string) { v.Spec.AccessModes = readWriteOncePod })
	volumeReach  = objects.Mutable("reach=z1|z2", func(v *v1.PersistentVolume, zone string) {
		v.Spec.NodeAffinity = &v1.VolumeNodeAffinity{Required: nodesWithLabel(v1.LabelTopologyZone, zone)}
	})
)

var classes = objects.Kind[*storagev1.StorageClass]{
	Step: "class", Names: []string{"s1", "s2"}, Resource: storagev1.SchemeGroupVersion.WithResource("storageclasses"),
	New: func(string) *storagev1.StorageClass {
		return &storagev1.StorageClass{Provisioner: csiDriver, VolumeBindingMode: ptr.To(storagev1.VolumeBindingWaitForFirstConsumer)}
	},
	Fields: []objects.Field[*storagev1.StorageClass]{classBinding, classProvisioner, classZone},
	Valid:  validatedBy(validation.ValidateStorageClass, validation.ValidateStorageClassUpdate),
}

var (
	classBinding = objects.Immutable("binding=immediate", func(c *storagev1.StorageClass, _ string) {
		c.VolumeBindingMode = ptr.To(storagev1.VolumeBindingImmediate)
	})
	classProvisioner = objects.Immutable("provisioner=none", func(c *storagev1.StorageClass, _ string) { c.Provisioner = volumehelpers.NotSupportedProvisioner })
	classZone        = objects.Mutable("zone=z1|z2|none", func(c *storagev1.StorageClass, zone string) {
		c.AllowedTopologies = nil
		if zone != none {
			allowed := []v1.TopologySelectorLabelRequirement{{Key: v1.LabelTopologyZone, Values: []string{zone}}}
			c.AllowedTopologies = []v1.TopologySelectorTerm{{MatchLabelExpressions: allowed}}
		}
	})
)

var csiDrivers = objects.Kind[*storagev1.CSIDriver]{
	Step: "csi-driver", Names: []string{csiDriver}, Resource: storagev1.SchemeGroupVersion.WithResource("csidrivers"),
	New:    func(string) *storagev1.CSIDriver { return &storagev1.CSIDriver{} },
	Fields: []objects.Field[*storagev1.CSIDriver]{csiDriverCapacity, csiDriverRequired},
	Valid:  validatedBy(validation.ValidateCSIDriver, validation.ValidateCSIDriverUpdate),
}

var (
	csiDriverCapacity = objects.Mutable("capacity=yes|no", func(d *storagev1.CSIDriver, value string) { d.Spec.StorageCapacity = ptr.To(value == yes) })
	csiDriverRequired = objects.Mutable("required=yes|no", func(d *storagev1.CSIDriver, value string) {
		setFromJSON(&d.Spec, `{"preventPodSchedulingIfMissing": %t}`, value == yes)
	})
)

var csiNodes = objects.Kind[*storagev1.CSINode]{
	Step: "csi-node", Names: nodes.Names, Resource: storagev1.SchemeGroupVersion.WithResource("csinodes"),
	New:    func(string) *storagev1.CSINode { return &storagev1.CSINode{} },
	Fields: []objects.Field[*storagev1.CSINode]{csiNodeVolumes},
	Valid:  validatedBy(validateCSINode, validateCSINodeUpdate),
}

// csiNodeVolumes is the driver's volume limit on a node. With "any" there is no limit, and with "none" the node lacks the driver.
var csiNodeVolumes = objects.Mutable("volumes=0|1|2|any|none", func(n *storagev1.CSINode, limit string) {
	n.Spec.Drivers = []storagev1.CSINodeDriver{{Name: csiDriver, NodeID: n.Name}}
	switch limit {
	case none:
		n.Spec.Drivers = nil
	case "any":
	default:
		n.Spec.Drivers[0].Allocatable = &storagev1.VolumeNodeResources{Count: ptr.To(digit(limit))}
	}
})

var capacities = objects.Kind[*storagev1.CSIStorageCapacity]{
	Step: "capacity", Names: []string{"k1", "k2"}, Resource: storagev1.SchemeGroupVersion.WithResource("csistoragecapacities"),
	New: func(string) *storagev1.CSIStorageCapacity {
		return &storagev1.CSIStorageCapacity{ObjectMeta: inDefault, StorageClassName: "s1", NodeTopology: &metav1.LabelSelector{}}
	},
	Fields: []objects.Field[*storagev1.CSIStorageCapacity]{capacityZone, capacitySize, capacityLargest},
	Valid: validatedBy(func(c *storage.CSIStorageCapacity) field.ErrorList {
		return validation.ValidateCSIStorageCapacity(c, validation.CSIStorageCapacityValidateOptions{})
	}, validation.ValidateCSIStorageCapacityUpdate),
}

var (
	capacityZone = objects.Immutable("zone=z1|z2", func(c *storagev1.CSIStorageCapacity, zone string) {
		c.NodeTopology = labelSelector(v1.LabelTopologyZone, zone)
	})
	capacitySize    = objects.Mutable("size=0|1|2", func(c *storagev1.CSIStorageCapacity, n string) { c.Capacity = ptr.To(gibibytes(n)) })
	capacityLargest = objects.Mutable("largest=0|1|2", func(c *storagev1.CSIStorageCapacity, n string) { c.MaximumVolumeSize = ptr.To(gibibytes(n)) })
)

var attachments = objects.Kind[*storagev1.VolumeAttachment]{
	Step: "attachment", Names: []string{"h1", "h2"}, Resource: storagev1.SchemeGroupVersion.WithResource("volumeattachments"),
	New: func(string) *storagev1.VolumeAttachment {
		source := storagev1.VolumeAttachmentSource{PersistentVolumeName: ptr.To("v1")}
		return &storagev1.VolumeAttachment{Spec: storagev1.VolumeAttachmentSpec{Attacher: csiDriver, NodeName: "n1", Source: source}}
	},
	Fields: []objects.Field[*storagev1.VolumeAttachment]{attachmentNode, attachmentVolume},
	Valid:  validatedBy(validation.ValidateVolumeAttachment, validation.ValidateVolumeAttachmentUpdate),
}

var (
	attachmentNode   = objects.Immutable("node=n2", func(a *storagev1.VolumeAttachment, node string) { a.Spec.NodeName = node })
	attachmentVolume = objects.Immutable("volume=v2|v3", func(a *storagev1.VolumeAttachment, volume string) { a.Spec.Source.PersistentVolumeName = &volume })
)
