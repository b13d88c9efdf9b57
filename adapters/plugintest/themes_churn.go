package plugintest

import (
	"slices"

	"github.com/queueconform/queueconform/adapters/objects"
)

// disruptions returns steps that come between the scheduler and the API server, around a step that makes the scheduler write.
// classes names the writes that the step can cause, and kinds the objects whose watches matter.
func disruptions(cause objects.Form, classes, kinds []string) forms {
	return forms{
		objects.Sequence(objects.Fault(classes...), cause), objects.Sequence(objects.Fault(classes...), cause),
		objects.Sequence(objects.Hold(classes...), cause), objects.Sequence(objects.Lag(append(kinds, lagAttempt, lagPostFilter)...), cause),
		// After a failed write, only a watch can tell the scheduler what the write has done.
		objects.Sequence(objects.Lag(kinds...), objects.Fault(classes...), cause, cause),
		objects.Sequence(handlerLagOf(kinds...), cause), objects.CatchUp, objects.CatchUp, objects.Relist, objects.Restart,
	}
}

// missedDeletion makes the informers learn of a pod's deletion only from a relist, sometimes after the name has been used again.
func missedDeletion(create objects.Form) forms {
	lagging := objects.Lag(pods.Step, pods.Step, lagPlugins)
	return forms{objects.Sequence(lagging, pods.Delete(), objects.Relist), objects.Sequence(lagging, pods.Delete(), create, objects.Relist)}
}

var (
	smallPod  = pods.Anew(podCPU.Is("1", "2"), podPort.Maybe(), podApp.Maybe())
	preemptor = pods.Named("b", "c").Anew(podCPU.Is("1", "2"), podPriority, podApp.Maybe(), podPort.Maybe())
	victim    = pods.Named("a").Write(podCPU.Is("1", "2"), podOn.Is("n1"), podPort.Maybe())
	claimant  = pods.Named("a", "b", "c").Anew(podClaim.Is("c1", "c2", "c1,c2"), podVeto.Is("wait").OrNothing().Weighted(4, 1))
	devicePod = pods.Named("a", "b", "c").Anew(podDevices.Is("r1", "r2", "r1,r2").Weighted(3, 3, 1), podVeto.Is("wait").OrNothing().Weighted(4, 1))
	gpuPod    = pods.Named("a", "b", "c").Anew(podGPU.Is("1"))
)

// churnThemes bind and remove many pods, and disturb each write that the scheduler and its plugins make on the way.
var churnThemes = []objects.Theme{{
	Name: "churn",
	Steps: slices.Concat(
		forms{smallPod, smallPod, smallPod, pods.Write(podCPU), pods.Write(podApp), pods.Write(podCPU, podOn), finishPod, terminatePod, nodes.Write()},
		disruptions(smallPod, []string{bindingWrite, bindingWrite, statusWrite}, []string{pods.Step, nodes.Step}), missedDeletion(pods.Write(podCPU, podOn.Maybe())),
	),
}, {
	Name:    "nominees",
	Opening: forms{victim, pods.Named("b").Write(podCPU.Is("1", "2"), podPriority, podApp, podPort.Maybe())},
	Steps: forms{
		preemptor, pods.Named("c", "d").Anew(podCPU.Is("1").OrNothing(), podRepels.Maybe(), podPort.Maybe()),
		pods.Named("c", "d").Anew(podApp, podSpreads.Maybe()), pods.Named("c", "d").Anew(podSeeks),
		pods.Named("b", "c").Write(podApp), pods.Named("b", "c").Write(podCPU), pods.Named("a", "b").Delete(), pods.Named("b").Delete(),
		nodes.Named("n2").Write(), nodes.Named("n1").Write(nodeCordon), objects.Restart,
	},
}, {
	// The nominated pod takes no CPU here, so that it keeps out other pods only through the other plugins.
	Name:    "small-nominees",
	Opening: forms{pods.Named("a").Write(podPort.Is("1"), podOn.Is("n1")), pods.Named("b").Write(podPort.Is("1"), podPriority, podApp, podRepels.Maybe())},
	Steps: forms{
		pods.Named("c", "d").Anew(podRepels), pods.Named("c", "d").Anew(podApp, podSpreads.Maybe()), pods.Named("c", "d").Anew(podSeeks),
		pods.Named("b").Write(podApp), pods.Named("a", "b").Delete(), pods.Named("b").Delete(), nodes.Named("n2").Write(nodeTaint.Maybe()),
	},
}, {
	Name:    "evictions",
	Opening: forms{victim},
	Steps: slices.Concat(
		forms{preemptor, victim, pods.Named("a").Delete(), pods.Named("a").Anew(podCPU.Maybe(), podPriority.Maybe()), pods.Named("b").Delete(), smallPod, someNode.Write(nodeCPU)},
		disruptions(preemptor, []string{evictionWrite, disruptionWrite, statusWrite, bindingWrite}, []string{pods.Step}),
	),
}, {
	Name:    "volume-churn",
	Opening: forms{classes.Named("s1").Write(classProvisioner.Maybe()), volumes.Named("v1").Write(volumeAccess.Maybe()), claims.Named("c1").Write(claimAccess.Maybe())},
	Steps: slices.Concat(
		forms{
			claimant, claimant, pods.Write(podClaim.Is("c1"), podOn), pods.Delete(), finishPod, claims.Named("c1", "c2").Write(claimAccess.Maybe()),
			claims.Named("c1", "c2").Delete(), volumes.Named("v1", "v2").Write(volumeAccess.Maybe()), volumes.Named("v1", "v2").Delete(), nodes.Named("n2").Write(),
		},
		disruptions(claimant, []string{bindingWrite, claims.Step, volumes.Step}, []string{pods.Step, claims.Step, volumes.Step}),
	),
}, {
	Name: "device-churn",
	Opening: forms{
		deviceClasses.Write(), deviceSlices.Named("l1").Write(sliceDevices.Is("1", "2")), deviceClaims.Named("r1").Write(), deviceClaims.Named("r2").Write(),
	},
	Steps: slices.Concat(
		forms{devicePod, devicePod, pods.Named("a", "b", "c").Delete(), finishPod, deviceClaims.Write(), deviceClaims.Delete(), nodes.Named("n1").Write(nodeCordon)},
		disruptions(devicePod, []string{bindingWrite, allocationWrite, deviceClaims.Step}, []string{pods.Step, deviceClaims.Step}),
	),
}, {
	Name:    "extended-resource-churn",
	Opening: forms{deviceClasses.Write(deviceClassExtended.Is(yes)), deviceSlices.Named("l1").Write(sliceDevices.Is("1", "2"))},
	Steps: slices.Concat(
		forms{gpuPod, gpuPod, pods.Named("a", "b", "c").Delete(), finishPod, someNode.Write(nodeGPU)},
		disruptions(gpuPod, []string{bindingWrite, allocationWrite, deviceClaims.Step, statusWrite}, []string{pods.Step, deviceClaims.Step}),
	),
}, {
	// A check that is right for one entry of a list can confuse "all" with "any" for two.
	Name:    "lists",
	Opening: forms{nodes.Named("n1").Write(nodeZone.Maybe(), nodeTaint.Is("t1,t2").OrNothing()), pods.Named("a").Write(podApp, podOn.Is("n1"), podPort.Maybe())},
	Steps: forms{
		pods.Named("b", "c").Anew(podApp.Maybe(), podSeeks.Is("x,y").Or(podRepels.Is("x,y")).Or(podSpreads.Is("x,y")), podBy.Maybe()),
		pods.Named("b", "c").Anew(podPort.Is("1,2").Or(podZone.Is("z1,z2")).Or(podISCSI.Is("d1,d2"))),
		pods.Named("a", "d").Anew(podApp, podOn, podPort.Maybe(), podISCSI.Maybe(), podRepels.Is("x,y").OrNothing()),
		pods.Write(podApp), pods.Write(podTolerates), pods.Delete(), someNode.Write(nodeTaint.Also("t1,t2")), someNode.Write(nodeZone),
	},
}, {
	Name: "extremes",
	Steps: forms{
		pods.Anew(podCPU.Is("1", hugeCPU, hugerCPU), podSidecarCPU.Maybe(), podOn.Maybe(), podPriority.Maybe()), pods.Anew(podGPU.Is("1", hugeGPU), podOn.Maybe()),
		pods.Write(podCPU.Is("1", hugeCPU)), someNode.Write(nodeCPU.Is("2", hugeCPU)), someNode.Write(nodeGPU.Is("0", "2", hugeGPU)), pods.Delete(),
	},
}}
