package conformance

import (
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/kubernetes/pkg/apis/resource/validation"
	"k8s.io/utils/ptr"
)

var deviceKinds = []*kind{deviceClasses, deviceClaims, deviceSlices}

const deviceDriver, deviceClass = "gpu.example.com", "gpus"

var deviceClasses = &kind{
	step: "device-class", names: deviceClass, resource: resourcev1.SchemeGroupVersion.WithResource("deviceclasses"),
	blank: func(string) object { return &resourcev1.DeviceClass{} },
	attributes: []attribute{
		mutable("model=x|y|none", func(c *resourcev1.DeviceClass, model string) {
			c.Spec.Selectors = nil
			if model != none {
				expression := fmt.Sprintf("device.attributes[%q].model == %q", deviceDriver, model)
				c.Spec.Selectors = []resourcev1.DeviceSelector{{CEL: &resourcev1.CELDeviceSelector{Expression: expression}}}
			}
		}),
		mutable("extended=yes|no", func(c *resourcev1.DeviceClass, value string) {
			c.Spec.ExtendedResourceName = nil
			if value == yes {
				c.Spec.ExtendedResourceName = ptr.To(gpu)
			}
		}),
	},
	valid: validatedBy(validation.ValidateDeviceClass, validation.ValidateDeviceClassUpdate),
}

var deviceClaims = &kind{
	step: "device-claim", names: "r1|r2|r3", resource: resourcev1.SchemeGroupVersion.WithResource("resourceclaims"),
	blank: func(string) object {
		request := resourcev1.DeviceRequest{Name: "gpu", Exactly: &resourcev1.ExactDeviceRequest{DeviceClassName: deviceClass}}
		return &resourcev1.ResourceClaim{
			ObjectMeta: inDefault,
			Spec:       resourcev1.ResourceClaimSpec{Devices: resourcev1.DeviceClaim{Requests: []resourcev1.DeviceRequest{request}}},
		}
	},
	attributes: []attribute{
		fixed("count=2|all", func(c *resourcev1.ResourceClaim, count string) {
			request := c.Spec.Devices.Requests[0].Exactly
			if count == "all" {
				request.AllocationMode = resourcev1.DeviceAllocationModeAll
			} else {
				request.Count = int64(number(count))
			}
		}),
	},
	valid: validatedBy(validation.ValidateResourceClaim, validation.ValidateResourceClaimUpdate),
}

var deviceSlices = &kind{
	step: "slice", names: "l1|l2", resource: resourcev1.SchemeGroupVersion.WithResource("resourceslices"),
	blank: func(name string) object {
		return &resourcev1.ResourceSlice{Spec: resourcev1.ResourceSliceSpec{
			Driver: deviceDriver, NodeName: ptr.To("n1"), Devices: devicesOf(name, 1),
			Pool: resourcev1.ResourcePool{Name: name, Generation: 1, ResourceSliceCount: 1},
		}}
	},
	attributes: []attribute{
		fixed("node=n2", func(s *resourcev1.ResourceSlice, node string) { s.Spec.NodeName = &node }),
		fixed("zone=z1|z2", func(s *resourcev1.ResourceSlice, zone string) {
			s.Spec.NodeName, s.Spec.NodeSelector = nil, matching(v1.LabelTopologyZone, zone)
		}),
		fixed("pool=shared", func(s *resourcev1.ResourceSlice, pool string) { s.Spec.Pool.Name = pool }),
		mutable("generation=1|2", func(s *resourcev1.ResourceSlice, n string) { s.Spec.Pool.Generation = int64(number(n)) }),
		mutable("slices=1|2", func(s *resourcev1.ResourceSlice, n string) { s.Spec.Pool.ResourceSliceCount = int64(number(n)) }),
		mutable("devices=0|1|2", func(s *resourcev1.ResourceSlice, n string) { s.Spec.Devices = devicesOf(s.Name, number(n)) }),
		mutable("model=x|y", func(s *resourcev1.ResourceSlice, model string) {
			for _, device := range s.Spec.Devices {
				device.Attributes["model"] = resourcev1.DeviceAttribute{StringValue: &model}
			}
		}),
		mutable("taint=t1|none", func(s *resourcev1.ResourceSlice, key string) {
			for i := range s.Spec.Devices {
				s.Spec.Devices[i].Taints = nil
				if key != none {
					s.Spec.Devices[i].Taints = []resourcev1.DeviceTaint{{Key: key, Effect: resourcev1.DeviceTaintEffectNoSchedule}}
				}
			}
		}),
	},
	valid: validatedBy(validation.ValidateResourceSlice, validation.ValidateResourceSliceUpdate),
}

// miscounts reports whether an object is a slice that differs from another of its generation about the size of their pool.
// No driver may publish that, and the allocator believes one of the two at random.
func (s *server) miscounts(o object) bool {
	slice, ok := o.(*resourcev1.ResourceSlice)
	return ok && slices.ContainsFunc(stored[*resourcev1.ResourceSlice](s, deviceSlices.resource), func(other *resourcev1.ResourceSlice) bool {
		a, b := slice.Spec.Pool, other.Spec.Pool
		return other.Name != slice.Name && a.Name == b.Name && a.Generation == b.Generation && a.ResourceSliceCount != b.ResourceSliceCount
	})
}

func devicesOf(slice string, n int32) (devices []resourcev1.Device) {
	for i := range n {
		model := map[resourcev1.QualifiedName]resourcev1.DeviceAttribute{"model": {StringValue: ptr.To("x")}}
		devices = append(devices, resourcev1.Device{Name: fmt.Sprint(slice, "-", i), Attributes: model})
	}
	return devices
}
