package plugintest

import (
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/kubernetes/pkg/apis/resource/validation"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

var deviceKinds = []objects.AnyKind{deviceClasses, deviceClaims, deviceSlices}

const deviceDriver, deviceClass = "gpu.example.com", "gpus"

var deviceClasses = objects.Kind[*resourcev1.DeviceClass]{
	Step: "device-class", Names: []string{deviceClass}, Resource: resourcev1.SchemeGroupVersion.WithResource("deviceclasses"),
	New:    func(string) *resourcev1.DeviceClass { return &resourcev1.DeviceClass{} },
	Fields: []objects.Field[*resourcev1.DeviceClass]{deviceClassModel, deviceClassExtended},
	Valid:  validatedBy(validation.ValidateDeviceClass, validation.ValidateDeviceClassUpdate),
}

var (
	deviceClassModel = objects.Mutable("model=x|y|none", func(c *resourcev1.DeviceClass, model string) {
		c.Spec.Selectors = nil
		if model != none {
			expression := fmt.Sprintf("device.attributes[%q].model == %q", deviceDriver, model)
			c.Spec.Selectors = []resourcev1.DeviceSelector{{CEL: &resourcev1.CELDeviceSelector{Expression: expression}}}
		}
	})
	deviceClassExtended = objects.Mutable("extended=yes|no", func(c *resourcev1.DeviceClass, value string) {
		c.Spec.ExtendedResourceName = nil
		if value == yes {
			c.Spec.ExtendedResourceName = ptr.To(gpu)
		}
	})
)

var deviceClaims = objects.Kind[*resourcev1.ResourceClaim]{
	Step: "device-claim", Names: []string{"r1", "r2", "r3"}, Resource: resourcev1.SchemeGroupVersion.WithResource("resourceclaims"),
	New: func(string) *resourcev1.ResourceClaim {
		request := resourcev1.DeviceRequest{Name: "gpu", Exactly: &resourcev1.ExactDeviceRequest{DeviceClassName: deviceClass}}
		return &resourcev1.ResourceClaim{
			ObjectMeta: inDefault,
			Spec:       resourcev1.ResourceClaimSpec{Devices: resourcev1.DeviceClaim{Requests: []resourcev1.DeviceRequest{request}}},
		}
	},
	Fields:    []objects.Field[*resourcev1.ResourceClaim]{deviceClaimCount},
	Valid:     validatedBy(validation.ValidateResourceClaim, validation.ValidateResourceClaimUpdate),
	Protected: func(_ *apiserver.Server, c *resourcev1.ResourceClaim) bool { return c.Status.Allocation != nil },
}

var deviceClaimCount = objects.Immutable("count=2|all", func(c *resourcev1.ResourceClaim, count string) {
	request := c.Spec.Devices.Requests[0].Exactly
	if count == "all" {
		request.AllocationMode = resourcev1.DeviceAllocationModeAll
	} else {
		request.Count = int64(digit(count))
	}
})

var deviceSlices = objects.Kind[*resourcev1.ResourceSlice]{
	Step: "slice", Names: []string{"l1", "l2"}, Resource: sliceResource,
	New: func(name string) *resourcev1.ResourceSlice {
		return &resourcev1.ResourceSlice{Spec: resourcev1.ResourceSliceSpec{
			Driver: deviceDriver, NodeName: ptr.To("n1"), Devices: devicesOf(name, 1),
			Pool: resourcev1.ResourcePool{Name: name, Generation: 1, ResourceSliceCount: 1},
		}}
	},
	Fields:    []objects.Field[*resourcev1.ResourceSlice]{sliceNode, sliceZone, slicePool, sliceGeneration, sliceSlices, sliceDevices, sliceModel, sliceTaint},
	Valid:     validatedBy(validation.ValidateResourceSlice, validation.ValidateResourceSliceUpdate),
	Conflicts: disagreesOnPoolSize,
}

var (
	sliceNode = objects.Immutable("node=n2", func(s *resourcev1.ResourceSlice, node string) { s.Spec.NodeName = &node })
	sliceZone = objects.Immutable("zone=z1|z2", func(s *resourcev1.ResourceSlice, zone string) {
		s.Spec.NodeName, s.Spec.NodeSelector = nil, nodesWithLabel(v1.LabelTopologyZone, zone)
	})
	slicePool       = objects.Immutable("pool=shared", func(s *resourcev1.ResourceSlice, pool string) { s.Spec.Pool.Name = pool })
	sliceGeneration = objects.Mutable("generation=1|2", func(s *resourcev1.ResourceSlice, n string) { s.Spec.Pool.Generation = int64(digit(n)) })
	sliceSlices     = objects.Mutable("slices=1|2", func(s *resourcev1.ResourceSlice, n string) { s.Spec.Pool.ResourceSliceCount = int64(digit(n)) })
	sliceDevices    = objects.Mutable("devices=0|1|2", func(s *resourcev1.ResourceSlice, n string) { s.Spec.Devices = devicesOf(s.Name, digit(n)) })
	sliceModel      = objects.Mutable("model=x|y", func(s *resourcev1.ResourceSlice, model string) {
		for _, device := range s.Spec.Devices {
			device.Attributes["model"] = resourcev1.DeviceAttribute{StringValue: &model}
		}
	})
	sliceTaint = objects.Mutable("taint=t1|none", func(s *resourcev1.ResourceSlice, key string) {
		for i := range s.Spec.Devices {
			s.Spec.Devices[i].Taints = nil
			if key != none {
				s.Spec.Devices[i].Taints = []resourcev1.DeviceTaint{{Key: key, Effect: resourcev1.DeviceTaintEffectNoSchedule}}
			}
		}
	})
)

var sliceResource = resourcev1.SchemeGroupVersion.WithResource("resourceslices")

// disagreesOnPoolSize reports whether another slice of the same pool and generation has a different resourceSliceCount.
// A driver must not publish such slices, and the allocator would pick one of the two counts at random.
func disagreesOnPoolSize(s *apiserver.Server, slice *resourcev1.ResourceSlice) bool {
	return slices.ContainsFunc(apiserver.Stored[*resourcev1.ResourceSlice](s, sliceResource), func(other *resourcev1.ResourceSlice) bool {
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
