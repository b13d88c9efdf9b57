package plugintest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/kubernetes/pkg/scheduler/apis/config"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
)

// This file holds the limits of a cluster that can be checked exactly, without asking any plugin.

func (d *decision) neighbours() []*v1.Pod {
	return slices.DeleteFunc(d.others(), func(pod *v1.Pod) bool { return pod.Spec.NodeName != d.node })
}

func givenTwice(plugin, thing, about, want, got string) *target.Violation {
	return &target.Violation{Plugin: plugin, Symptom: []string{plugin, thing}, About: about, Want: want, Got: got}
}

// overcommitted adds up the requests on the chosen node. Quantities have no upper limit, so unlike an int64 the sum cannot overflow.
func (c *cluster) overcommitted(d *decision) *target.Violation {
	node, exists := d.objects.Find(nodes.Resource, "", d.node).(*v1.Node)
	if !exists {
		return nil
	}
	placed := append(d.neighbours(), d.pod)
	own := requestsOf(d.pod)
	for _, name := range slices.Sorted(maps.Keys(own)) {
		allocatable, total := node.Status.Allocatable[name], resource.Quantity{}
		isExtended := strings.Contains(string(name), "/")
		fromDevices := allocatable.IsZero() && len(d.objects.All(deviceClasses.Resource)) > 0
		if request := own[name]; request.IsZero() || isExtended && (fromDevices || c.ignoresResources()) {
			continue
		}
		for _, pod := range placed {
			total.Add(requestsOf(pod)[name])
		}
		if total.Cmp(allocatable) > 0 {
			return givenTwice(names.NodeResourcesFit, "requests", fmt.Sprintf("the requests for %s on %s", name, d.node),
				"at most "+allocatable.String(), fmt.Sprintf("%s from %s", total.String(), podNames(placed)))
		}
	}
	return nil
}

func requestsOf(pod *v1.Pod) v1.ResourceList {
	requests := resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
	requests[v1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return requests
}

// ignoresResources reports whether the profile tells NodeResourcesFit to leave some extended resources to other code.
func (s setup) ignoresResources() bool {
	return slices.ContainsFunc(s.config.PluginConfig, func(plugin config.PluginConfig) bool {
		args, ok := plugin.Args.(*config.NodeResourcesFitArgs)
		return ok && len(args.IgnoredResources)+len(args.IgnoredResourceGroups) > 0
	})
}

func sharedPort(d *decision) *target.Violation {
	for _, port := range d.pod.Spec.Containers[0].Ports {
		for _, other := range d.neighbours() {
			if slices.ContainsFunc(other.Spec.Containers[0].Ports, func(taken v1.ContainerPort) bool { return taken.HostPort == port.HostPort }) {
				return givenTwice(names.NodePorts, "port", fmt.Sprintf("the port %d of %s", port.HostPort, d.node), "one pod", other.Name+" and "+d.pod.Name)
			}
		}
	}
	return nil
}

func sharedVolume(d *decision) *target.Violation {
	for _, claim := range apiserver.Stored[*v1.PersistentVolumeClaim](d.objects, claims.Resource) {
		if !slices.Contains(claim.Spec.AccessModes, v1.ReadWriteOncePod) || !mounts(d.pod, claim) {
			continue
		}
		for _, other := range d.others() {
			if mounts(other, claim) {
				return givenTwice(names.VolumeRestrictions, "volume", "the ReadWriteOncePod claim "+claim.Name, "one pod", other.Name+" and "+d.pod.Name)
			}
		}
	}
	return nil
}

func mounts(pod *v1.Pod, claim *v1.PersistentVolumeClaim) bool {
	return pod.Namespace == claim.Namespace && slices.ContainsFunc(pod.Spec.Volumes, func(v v1.Volume) bool {
		return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == claim.Name
	})
}

func sharedDevice(server *apiserver.Server) *target.Violation {
	holders := map[string]string{}
	for _, claim := range apiserver.Stored[*resourcev1.ResourceClaim](server, deviceClaims.Resource) {
		for _, result := range ptr.Deref(claim.Status.Allocation, resourcev1.AllocationResult{}).Devices.Results {
			device := result.Pool + "/" + result.Device
			if other, taken := holders[device]; taken {
				return givenTwice(names.DynamicResources, "device", "the device "+device, "one claim", other+" and "+claim.Name)
			}
			holders[device] = claim.Name
		}
	}
	return nil
}

// lostDevices looks for a running pod that the scheduler has bound, and whose ResourceClaim is gone or no longer allocated.
func lostDevices(server *apiserver.Server, bindings []*decision) *target.Violation {
	for _, pod := range podsOf(server) {
		i := slices.IndexFunc(bindings, func(d *decision) bool { return d.pod.UID == pod.UID })
		if apiserver.Finished(pod) || i < 0 {
			continue
		}
		for _, name := range deviceClaimsOf(pod) {
			claim, exists := server.Find(deviceClaims.Resource, pod.Namespace, name).(*resourcev1.ResourceClaim)
			about := "the ResourceClaim of the bound pod " + pod.Name
			switch {
			case !exists && bindings[i].namedMissingClaim(name):
				return givenTwice(names.DynamicResources, "stale-claim-name", about, "none, or an allocated claim", "a claim that was deleted before the node was chosen")
			case !exists:
				return givenTwice(names.DynamicResources, "claim-deleted", about, "allocated", "deleted")
			case claim.Status.Allocation == nil:
				return givenTwice(names.DynamicResources, "claim-deallocated", about, "allocated", "deallocated")
			}
		}
	}
	return nil
}

// namedMissingClaim reports whether the pod already named a claim when its node was chosen, and the claim did not exist then.
func (d *decision) namedMissingClaim(name string) bool {
	pod, exists := d.objects.Find(pods.Resource, d.pod.Namespace, d.pod.Name).(*v1.Pod)
	return exists && slices.Contains(deviceClaimsOf(pod), name) && d.objects.Find(deviceClaims.Resource, pod.Namespace, name) == nil
}

func deviceClaimsOf(pod *v1.Pod) (claimNames []string) {
	for _, claim := range pod.Spec.ResourceClaims {
		claimNames = append(claimNames, *claim.ResourceClaimName)
	}
	if extended := pod.Status.ExtendedResourceClaimStatus; extended != nil {
		claimNames = append(claimNames, extended.ResourceClaimName)
	}
	return claimNames
}
