package plugintest

import (
	"github.com/queueconform/queueconform/adapters/objects"
)

type forms = []objects.Form

// someNode picks n1 most of the time. That keeps clusters small, which matters because most pods would fit on a new node.
var someNode = nodes.Weighted(5, 2, 1)

// The themes cover the objects that plugins read, not the events that they register for, because a bug is a gap between the two.
// Most themes open with a pod that the theme's plugin may reject, because only a parked pod can be stranded.
var themes = []objects.Theme{{
	Weight:  8,
	Opening: forms{nodes.Named("n1").Write()},
	Steps:   forms{nodes.Write(), nodes.Weighted(1, 2, 1).Delete(), pods.Delete(), terminatePod},
}, {
	Name: "resources",
	Opening: forms{
		pods.Named("a").Write(podCPU.Is("1", "2"), podPort.Maybe(), podOn.Is("n1")),
		pods.Named("b").Write(podCPU, podPort.Maybe(), podGPU.Maybe()),
	},
	Steps: forms{
		pods.Write(podCPU), pods.Write(podCPU, podOn), pods.Write(podGPU, podOn.Maybe()), pods.Write(podPort, podOn.Maybe(), podCPU.Maybe()),
		pods.Write(podCPU, podGate), someNode.Write(nodeCPU), someNode.Write(nodePods), someNode.Write(nodeGPU), pods.Delete(),
	},
}, {
	Name:    "nodes",
	Opening: forms{nodes.Named("n1").Write(nodeTaint.Maybe(), nodeCordon.Maybe())},
	Steps: forms{
		pods.Write(podDisk.Maybe(), podZone.Maybe(), podPinned.Maybe()), pods.Write(podTolerates),
		pods.Write(podGate.Is("yes"), podDisk.Maybe()), pods.Write(podGate.Is("no")), pods.Write(podRestarts), someNode.Write(nodeZone),
		someNode.Write(nodeDisk), someNode.Write(nodeTaint), someNode.Write(nodeCordon),
		someNode.Write(nodeTaint.Maybe(), nodeCordon.Maybe(), nodeZone.Maybe()), someNode.Write(nodeRestarts),
	},
}, {
	Name: "affinity",
	Opening: forms{
		nodes.Named("n1").Write(nodeZone.Is("z1")), pods.Named("a").Write(podApp.Is("x"), podOn),
		nodes.Named("n1", "n2").Write(nodeCordon.Maybe(), nodeTaint.Maybe(), nodeZone.Maybe()),
		pods.Named("b").Write(podApp.Maybe(), podSeeks.Is("x"), podBy.Maybe()),
	},
	Steps: forms{
		pods.Write(podApp), pods.Named("a", "b").Write(podApp), pods.Write(podApp, podOn), pods.Write(podApp.Maybe(), podSeeks, podBy.Maybe()),
		pods.Delete(), someNode.Write(nodeZone), someNode.Write(nodeCordon), someNode.Write(nodeTaint),
	},
}, {
	Name: "anti-affinity",
	Opening: forms{
		nodes.Named("n1").Write(nodeZone.Is("z1")), nodes.Named("n1", "n2").Write(nodeZone.Is("z1")),
		pods.Named("a").Write(podApp.Maybe(), podRepels.Is("x"), podBy.Maybe(), podOn),
		pods.Named("b").Write(podApp.Is("x"), podRepels.Maybe(), podBy.Maybe()),
	},
	Steps: forms{
		pods.Write(podApp), pods.Named("a", "b").Write(podApp), pods.Write(podApp, podOn),
		pods.Write(podApp.Maybe(), podRepels, podBy.Maybe(), podOn.Maybe()), pods.Delete(), someNode.Write(nodeZone),
		nodes.Named("n1", "n2").Delete(), someNode.Write(nodeTaint),
	},
}, {
	Name: "namespaces",
	Opening: forms{
		namespaces.Write(namespaceTeam.Is("red")),
		pods.Named("a").Write(podApp.Maybe(), podRepels.Maybe(), podTeam, podOn.Is("n1"), podNamespace.Maybe()),
		pods.Named("b").Write(podApp.Maybe(), podSeeks.Is("x").Or(podRepels.Is("x")).OrNothing(), podTeam, podNamespace.Maybe()),
	},
	Steps: forms{
		pods.Write(podApp), pods.Write(podApp, podOn.Is("n1"), podNamespace.Maybe()),
		pods.Write(podSeeks.Is("x"), podTeam, podNamespace.Maybe()),
		pods.Write(podRepels.Is("x"), podTeam, podOn.Maybe(), podNamespace.Maybe()), pods.Delete(), namespaces.Write(namespaceTeam),
		namespaces.Named("other").Delete(),
	},
}, {
	Name: "spread",
	Opening: forms{
		nodes.Named("n1").Write(nodeZone.Is("z1"), nodeDisk.Is("ssd")),
		nodes.Named("n2").Write(nodeZone.Is("z2"), nodeDisk.Is("ssd", "none").Weighted(2, 1), nodeTaint.Is("t1").Or(nodeCordon.Is("yes")).Or(nodePods.Is("1"))),
		pods.Named("a").Write(podApp.Is("x"), podOn.Is("n1")),
		pods.Named("b").Write(podApp.Is("x"), podSpreads.Is("x"), podBy.Maybe(), podDisk.Maybe(), podTaints.Maybe(), podAffinity.Maybe(), podDomains.Maybe()),
	},
	Steps: forms{
		pods.Write(podApp), pods.Write(podApp.Is("x"), podOn),
		pods.Write(podApp.Is("x"), podSpreads.Is("x"), podBy.Maybe(), podDisk.Maybe(), podTaints.Maybe()),
		pods.Write(podApp.Maybe(), podSpreads, podBy.Maybe(), podDomains.Maybe(), podAffinity.Maybe(), podZone.Maybe()),
		pods.Write(podTolerates), pods.Named("b").Write(podTolerates), terminatePod, nodes.Write(nodeZone),
		nodes.Named("n1", "n2").Weighted(1, 2).Write(nodeDisk), nodes.Write(nodeTaint), nodes.Named("n1", "n2").Write(nodeCordon),
	},
}, {
	Name: "volumes",
	Opening: forms{
		nodes.Named("n1").Write(nodeZone.Maybe()), classes.Named("s1").Write(classBinding.Maybe(), classProvisioner.Maybe(), classZone.Maybe()),
		volumes.Named("v1").Write(volumeZone.Maybe(), volumeReach.Maybe()), claims.Named("c1").Write(claimVolume.Is("v1").OrNothing()),
		pods.Named("a").Write(podClaim.Is("c1")),
	},
	Steps: forms{
		pods.Write(podClaim.Is("c1", "c2")), claims.Named("c1", "c2").Write(claimClass.Maybe(), claimSize.Maybe()),
		claims.Named("c1", "c2").Write(claimVolume.Is("v1", "v2")), claims.Named("c1", "c2").Delete(),
		volumes.Named("v1", "v2").Write(volumeZone),
		volumes.Named("v1", "v2").Write(volumeReach.Maybe(), volumeClass.Maybe(), volumeSize.Maybe()), volumes.Named("v1", "v2").Delete(),
		classes.Write(classBinding.Maybe(), classProvisioner.Maybe()), classes.Write(classZone), classes.Delete(), someNode.Write(nodeZone),
	},
}, {
	Name: "zonal-volumes",
	Opening: forms{
		nodes.Named("n1").Write(nodeZone), classes.Named("s1").Write(classBinding.Maybe()),
		volumes.Named("v1").Write(volumeZone.Is("z1", "z2")), claims.Named("c1").Write(claimVolume.Is("v1")),
		pods.Named("a").Write(podClaim.Is("c1")),
	},
	Steps: forms{
		volumes.Named("v1", "v2").Write(volumeZone), someNode.Write(nodeZone),
		claims.Named("c1", "c2").Write(claimVolume.Is("v1", "v2").OrNothing()), pods.Write(podClaim.Is("c1", "c2")),
		classes.Named("s1").Write(classBinding.Maybe()), classes.Named("s1").Delete(),
	},
}, {
	Name: "static-volumes",
	Opening: forms{
		classes.Named("s1").Write(classProvisioner.Is("none")), volumes.Named("v1").Write(volumeClass.Maybe(), volumeSize.Maybe()),
		claims.Named("c1").Write(claimSize.Maybe()), pods.Named("a").Write(podClaim.Is("c1")),
	},
	Steps: forms{
		volumes.Named("v1", "v2").Write(volumeClass), volumes.Named("v1", "v2").Write(volumeSize), volumes.Named("v1", "v2").Delete(),
		claims.Named("c1", "c2").Write(claimVolume.Is("v1", "v2")), pods.Write(podClaim.Is("c1", "c2")),
	},
}, {
	Name:    "exclusive-volumes",
	Opening: forms{classes.Named("s1").Write(), claims.Named("c1").Write(claimAccess)},
	Steps: forms{
		pods.Write(podClaim.Is("c1"), podOn.Maybe()), pods.Write(podISCSI.Is("d1"), podOn.Maybe(), podNamespace.Maybe()),
		claims.Named("c1").Write(claimAccess.Maybe()), claims.Named("c1").Delete(), pods.Delete(),
	},
}, {
	Name: "capacity",
	Opening: forms{
		nodes.Named("n1").Write(nodeZone.Maybe()), classes.Named("s1").Write(), csiDrivers.Write(csiDriverCapacity.Is("yes")),
		claims.Named("c1").Write(claimSize.Maybe()), pods.Named("a").Write(podClaim.Is("c1").Or(podEphemeral.Is("s1"))),
	},
	Steps: forms{
		pods.Write(podClaim.Is("c1", "c2").Or(podEphemeral.Is("s1"))), claims.Named("c1", "c2").Write(claimSize.Maybe()),
		csiDrivers.Write(csiDriverCapacity), csiDrivers.Delete(), capacities.Write(capacitySize, capacityZone.Maybe()),
		capacities.Write(capacitySize), capacities.Write(capacityLargest), capacities.Delete(), classes.Named("s1").Delete(),
		classes.Named("s1").Write(), someNode.Write(nodeZone),
	},
}, {
	Name: "limits",
	Opening: forms{
		classes.Named("s1").Write(), csiNodes.Named("n1").Write(csiNodeVolumes.Is("0", "1").Weighted(1, 2)), volumes.Named("v1").Write(),
		claims.Named("c1").Write(claimVolume.Is("v1").OrNothing()), claims.Named("c2").Write(), csiDrivers.Write(csiDriverRequired.Maybe()),
		pods.Named("a").Write(podClaim.Is("c2"), podOn.Maybe()),
		pods.Named("b").Write(podClaim.Is("c1").Or(podEphemeral.Is("s1")).Weighted(2, 1)),
	},
	Steps: forms{
		pods.Write(podClaim.Is("c1", "c2"), podOn.Maybe()), pods.Write(podClaim.Is("c1", "c2").Or(podEphemeral.Is("s1"))),
		csiNodes.Named("n1", "n2").Weighted(2, 1).Write(csiNodeVolumes), csiNodes.Named("n1", "n2").Delete(),
		attachments.Write(attachmentVolume.Maybe()), attachments.Delete(), csiDrivers.Write(csiDriverRequired), csiDrivers.Delete(),
		claims.Write(claimVolume.Maybe()), claims.Delete(), volumes.Write(), volumes.Delete(), classes.Named("s1").Delete(), pods.Delete(),
	},
}, {
	Name: "attachments",
	Opening: forms{
		classes.Named("s1").Write(), csiNodes.Named("n1").Write(csiNodeVolumes.Is("1")), volumes.Named("v1").Write(),
		attachments.Named("h1").Write(), claims.Named("c1").Write(), pods.Named("a").Write(podClaim.Is("c1").Or(podEphemeral.Is("s1"))),
	},
	Steps: forms{
		attachments.Write(attachmentVolume.Maybe(), attachmentNode.Maybe()), attachments.Delete(), volumes.Write(), volumes.Delete(),
		claims.Named("c1").Write(claimVolume), pods.Write(podClaim.Is("c1")),
	},
}, {
	Name: "devices",
	Opening: forms{
		deviceClasses.Write(), deviceSlices.Named("l1").Write(slicePool.Maybe(), sliceZone.Maybe(), sliceSlices.Maybe()),
		deviceSlices.Named("l1", "l2").Write(slicePool.Maybe(), sliceGeneration.Maybe(), sliceSlices.Maybe(), sliceDevices.Maybe()),
		deviceClaims.Named("r1").Write(deviceClaimCount.Maybe()), deviceClaims.Named("r2").Write(), pods.Named("a").Write(podDevices.Is("r2")),
		pods.Named("b").Write(podDevices.Is("r1")),
	},
	Steps: forms{
		pods.Write(podDevices), pods.Delete(), deviceClaims.Write(deviceClaimCount.Maybe()), deviceClaims.Delete(),
		deviceClasses.Write(deviceClassModel), deviceClasses.Delete(),
		deviceSlices.Write(sliceNode.Maybe(), slicePool.Maybe(), sliceDevices.Maybe()),
		deviceSlices.Write(sliceGeneration.Maybe(), sliceSlices.Maybe()), deviceSlices.Write(sliceModel.Maybe(), sliceTaint.Maybe()),
		deviceSlices.Delete(), someNode.Write(nodeZone),
	},
}, {
	Name: "extended-resources",
	Opening: forms{
		deviceClasses.Write(deviceClassExtended), deviceSlices.Named("l1").Write(sliceDevices.Maybe()),
		nodes.Named("n1").Write(nodeGPU.Maybe()), pods.Named("a").Write(podGPU),
	},
	Steps: forms{
		pods.Write(podGPU), pods.Delete(), someNode.Write(nodeGPU), deviceClasses.Write(deviceClassExtended), deviceClasses.Delete(),
		deviceSlices.Write(sliceNode.Maybe(), sliceDevices), deviceSlices.Delete(),
	},
}, {
	Name: "preemption",
	Opening: forms{
		pods.Named("a").Write(podCPU.Is("1", "2"), podOn.Is("n1"), podApp.Maybe()),
		pods.Named("b").Write(podCPU.Is("2"), podPriority, podApp.Maybe(), podPort.Maybe()),
	},
	Steps: forms{
		pods.Write(podCPU.Is("1", "2"), podPriority, podApp.Maybe()), pods.Write(podCPU.Is("1", "2"), podApp.Maybe()),
		pods.Write(podPriority.Maybe(), podPort, podApp.Maybe()), pods.Write(podPriority.Maybe(), podRepels, podApp.Maybe()),
		pods.Write(podApp), pods.Write(podCPU), pods.Delete(), someNode.Write(nodeCPU),
	},
}, {
	Name: "vetoes",
	Steps: forms{
		pods.Write(podVeto, podCPU.Maybe(), podApp.Maybe(), podPort.Maybe()), pods.Write(podVeto.Is("wait"), podCPU.Maybe(), podApp),
		pods.Write(podVeto.Is("none")), pods.Write(podCPU.Maybe(), podPort.Maybe(), podRepels.Maybe()),
	},
}}
