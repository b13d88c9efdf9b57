package conformance

import (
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
)

var storageKinds = []*kind{claims, volumes, classes, csiDrivers, csiNodes, capacities, attachments}

// csiDriver is the driver of every class and volume.
const csiDriver = "disks"

func gibibytes(n string) resource.Quantity { return resource.MustParse(n + "Gi") }

func sized(n string) v1.ResourceList { return v1.ResourceList{v1.ResourceStorage: gibibytes(n)} }

var (
	oneNode = []v1.PersistentVolumeAccessMode{v1.ReadWriteOnce}
	onePod  = []v1.PersistentVolumeAccessMode{v1.ReadWriteOncePod}
)

func claimOf(class string) v1.PersistentVolumeClaimSpec {
	return v1.PersistentVolumeClaimSpec{StorageClassName: &class, AccessModes: oneNode, Resources: v1.VolumeResourceRequirements{Requests: sized("1")}}
}

var claims = &kind{
	step: "claim", names: "c1|c2|c3", resource: v1.SchemeGroupVersion.WithResource("persistentvolumeclaims"),
	blank: func(string) object { return &v1.PersistentVolumeClaim{ObjectMeta: inDefault, Spec: claimOf("s1")} },
	attributes: []attribute{
		fixed("class=s2", func(c *v1.PersistentVolumeClaim, class string) { c.Spec.StorageClassName = &class }),
		fixed("size=2", func(c *v1.PersistentVolumeClaim, n string) { c.Spec.Resources.Requests = sized(n) }),
		fixed("access=one-pod", func(c *v1.PersistentVolumeClaim, _ string) { c.Spec.AccessModes = onePod }),
		mutable("volume=v1|v2|v3", func(c *v1.PersistentVolumeClaim, volume string) { c.Spec.VolumeName = volume }),
	},
	valid: validatedBy(func(c *core.PersistentVolumeClaim) field.ErrorList {
		return corevalidation.ValidatePersistentVolumeClaim(c, corevalidation.ValidationOptionsForPersistentVolumeClaim(c, nil))
	}, func(c, before *core.PersistentVolumeClaim) field.ErrorList {
		return corevalidation.ValidatePersistentVolumeClaimUpdate(c, before, corevalidation.ValidationOptionsForPersistentVolumeClaim(c, before))
	}),
}

func newVolume(name string) *v1.PersistentVolume {
	return &v1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: v1.PersistentVolumeSpec{
			StorageClassName: "s1", AccessModes: oneNode, Capacity: sized("1"), VolumeMode: ptr.To(v1.PersistentVolumeFilesystem),
			PersistentVolumeSource: v1.PersistentVolumeSource{CSI: &v1.CSIPersistentVolumeSource{Driver: csiDriver, VolumeHandle: name}},
		},
		Status: v1.PersistentVolumeStatus{Phase: v1.VolumeAvailable},
	}
}

var volumes = &kind{
	step: "volume", names: "v1|v2|v3", resource: v1.SchemeGroupVersion.WithResource("persistentvolumes"),
	blank: func(name string) object { return newVolume(name) },
	attributes: []attribute{
		labelled("zone=z1|z2|none", v1.LabelTopologyZone),
		mutable("class=s1|s2", func(v *v1.PersistentVolume, class string) { v.Spec.StorageClassName = class }),
		mutable("size=1|2", func(v *v1.PersistentVolume, n string) { v.Spec.Capacity = sized(n) }),
		fixed("access=one-pod", func(v *v1.PersistentVolume, _ string) { v.Spec.AccessModes = onePod }),
		mutable("reach=z1|z2", func(v *v1.PersistentVolume, zone string) {
			v.Spec.NodeAffinity = &v1.VolumeNodeAffinity{Required: matching(v1.LabelTopologyZone, zone)}
		}),
	},
	valid: validatedBy(func(v *core.PersistentVolume) field.ErrorList {
		return corevalidation.ValidatePersistentVolume(v, corevalidation.ValidationOptionsForPersistentVolume(v, nil))
	}, func(v, before *core.PersistentVolume) field.ErrorList {
		return corevalidation.ValidatePersistentVolumeUpdate(v, before, corevalidation.ValidationOptionsForPersistentVolume(v, before))
	}),
}

var classes = &kind{
	step: "class", names: "s1|s2", resource: storagev1.SchemeGroupVersion.WithResource("storageclasses"),
	blank: func(string) object {
		return &storagev1.StorageClass{Provisioner: csiDriver, VolumeBindingMode: ptr.To(storagev1.VolumeBindingWaitForFirstConsumer)}
	},
	attributes: []attribute{
		fixed("binding=immediate", func(c *storagev1.StorageClass, _ string) {
			c.VolumeBindingMode = ptr.To(storagev1.VolumeBindingImmediate)
		}),
		fixed("provisioner=none", func(c *storagev1.StorageClass, _ string) { c.Provisioner = volumehelpers.NotSupportedProvisioner }),
		mutable("zone=z1|z2|none", func(c *storagev1.StorageClass, zone string) {
			c.AllowedTopologies = nil
			if zone != none {
				allowed := []v1.TopologySelectorLabelRequirement{{Key: v1.LabelTopologyZone, Values: []string{zone}}}
				c.AllowedTopologies = []v1.TopologySelectorTerm{{MatchLabelExpressions: allowed}}
			}
		}),
	},
	valid: validatedBy(validation.ValidateStorageClass, validation.ValidateStorageClassUpdate),
}

var csiDrivers = &kind{
	step: "csi-driver", names: csiDriver, resource: storagev1.SchemeGroupVersion.WithResource("csidrivers"),
	blank: func(string) object { return &storagev1.CSIDriver{} },
	attributes: []attribute{
		mutable("capacity=yes|no", func(d *storagev1.CSIDriver, value string) { d.Spec.StorageCapacity = ptr.To(value == yes) }),
		mutable("required=yes|no", func(d *storagev1.CSIDriver, value string) {
			fill(&d.Spec, `{"preventPodSchedulingIfMissing": %t}`, value == yes)
		}),
	},
	valid: validatedBy(validation.ValidateCSIDriver, validation.ValidateCSIDriverUpdate),
}

var csiNodes = &kind{
	step: "csi-node", names: nodes.names, resource: storagev1.SchemeGroupVersion.WithResource("csinodes"),
	blank: func(string) object { return &storagev1.CSINode{} },
	attributes: []attribute{
		// With "any" the driver has no limit, and with "none" the node has no driver.
		mutable("volumes=0|1|2|any|none", func(n *storagev1.CSINode, limit string) {
			n.Spec.Drivers = []storagev1.CSINodeDriver{{Name: csiDriver, NodeID: n.Name}}
			switch limit {
			case none:
				n.Spec.Drivers = nil
			case "any":
			default:
				n.Spec.Drivers[0].Allocatable = &storagev1.VolumeNodeResources{Count: ptr.To(number(limit))}
			}
		}),
	},
	valid: validatedBy(validateCSINode, validateCSINodeUpdate),
}

var capacities = &kind{
	step: "capacity", names: "k1|k2", resource: storagev1.SchemeGroupVersion.WithResource("csistoragecapacities"),
	blank: func(string) object {
		return &storagev1.CSIStorageCapacity{ObjectMeta: inDefault, StorageClassName: "s1", NodeTopology: &metav1.LabelSelector{}}
	},
	attributes: []attribute{
		fixed("zone=z1|z2", func(c *storagev1.CSIStorageCapacity, zone string) {
			c.NodeTopology = selecting(v1.LabelTopologyZone, zone)
		}),
		mutable("size=0|1|2", func(c *storagev1.CSIStorageCapacity, n string) { c.Capacity = ptr.To(gibibytes(n)) }),
		mutable("largest=0|1|2", func(c *storagev1.CSIStorageCapacity, n string) { c.MaximumVolumeSize = ptr.To(gibibytes(n)) }),
	},
	valid: validatedBy(func(c *storage.CSIStorageCapacity) field.ErrorList {
		return validation.ValidateCSIStorageCapacity(c, validation.CSIStorageCapacityValidateOptions{})
	}, validation.ValidateCSIStorageCapacityUpdate),
}

var attachments = &kind{
	step: "attachment", names: "h1|h2", resource: storagev1.SchemeGroupVersion.WithResource("volumeattachments"),
	blank: func(string) object {
		source := storagev1.VolumeAttachmentSource{PersistentVolumeName: ptr.To("v1")}
		return &storagev1.VolumeAttachment{Spec: storagev1.VolumeAttachmentSpec{Attacher: csiDriver, NodeName: "n1", Source: source}}
	},
	attributes: []attribute{
		fixed("node=n2", func(a *storagev1.VolumeAttachment, node string) { a.Spec.NodeName = node }),
		fixed("volume=v2|v3", func(a *storagev1.VolumeAttachment, volume string) { a.Spec.Source.PersistentVolumeName = &volume }),
	},
	valid: validatedBy(validation.ValidateVolumeAttachment, validation.ValidateVolumeAttachmentUpdate),
}
