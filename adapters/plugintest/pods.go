package plugintest

import (
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/apis/core"
	"k8s.io/kubernetes/pkg/apis/core/helper"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

var pods = objects.Kind[*v1.Pod]{
	Step: "pod", Names: []string{"a", "b", "c", "d", "e"}, Resource: apiserver.Pods,
	New: func(string) *v1.Pod {
		// Every pod requests some CPU, because a resize must not change the pod's QoS class.
		resources := v1.ResourceRequirements{Requests: v1.ResourceList{v1.ResourceCPU: resource.MustParse("1m")}}
		return &v1.Pod{
			ObjectMeta: inDefault,
			Spec:       v1.PodSpec{Containers: []v1.Container{{Name: "main", Image: "pause", Resources: resources}}, Priority: ptr.To[int32](0)},
			Status:     v1.PodStatus{Phase: v1.PodPending, QOSClass: v1.PodQOSBurstable},
		}
	},
	Fields: []objects.Field[*v1.Pod]{
		podNamespace, podOn, podApp, podVeto, podPriority, podGate,
		podCPU.Also(hugeCPU, hugerCPU), podGPU.Also(hugeGPU), podSidecarCPU, podPort.Also("1,2"), podRestarts, podDisk, podZone.Also("z1,z2"), podPinned, podTolerates,
		podSeeks.Also("x,y"), podRepels.Also("x,y"), podSpreads.Also("x,y"), podBy, podTeam, podDomains, podTaints, podAffinity,
		podClaim.Also("c1,c2"), podEphemeral, podISCSI.Also("d1,d2"), podDevices.Also("r1,r2"), podMemberOf,
	},
	Valid: validatedBy(validateNewPod, validatePodChange),
}

var (
	podNamespace = objects.Immutable("namespace=other", (*v1.Pod).SetNamespace)
	podOn        = objects.Immutable("on=n1|n2", func(p *v1.Pod, node string) { p.Spec.NodeName = node })
	podApp       = objects.Label[*v1.Pod]("app=x|y|none", "app")
	podVeto      = objects.Label[*v1.Pod]("veto=reserve|permit|wait|none", vetoLabel)
	podPriority  = objects.Immutable("priority=1|2", func(p *v1.Pod, value string) { p.Spec.Priority = ptr.To(digit(value)) })
	podGate      = objects.Mutable("gate=yes|no", func(p *v1.Pod, value string) {
		p.Spec.SchedulingGates = nil
		if value == yes {
			p.Spec.SchedulingGates = []v1.PodSchedulingGate{{Name: "example.com/gate"}}
		}
	})
)

// These fields set what a pod requires of its node.
var (
	podCPU = objects.Mutable("cpu=1|2|3", func(p *v1.Pod, amount string) {
		p.Spec.Containers[0].Resources.Requests[v1.ResourceCPU] = quantity(amount)
	})
	podSidecarCPU = objects.Immutable("sidecar-cpu=1|"+hugeCPU, func(p *v1.Pod, amount string) {
		resources := v1.ResourceRequirements{Requests: v1.ResourceList{v1.ResourceCPU: quantity(amount)}}
		p.Spec.InitContainers = []v1.Container{{Name: "sidecar", Image: "pause", Resources: resources, RestartPolicy: ptr.To(v1.ContainerRestartPolicyAlways)}}
	})
	podGPU  = objects.Immutable("gpu=1|2", func(p *v1.Pod, amount string) { request(p, gpu, quantity(amount)) })
	podPort = objects.Immutable("port=1|2", func(p *v1.Pod, ports string) {
		for _, port := range listed(ports) {
			p.Spec.Containers[0].Ports = append(p.Spec.Containers[0].Ports, v1.ContainerPort{ContainerPort: 80 + digit(port), HostPort: 8000 + digit(port)})
		}
	})
	// A pod with this restart rule fits only a node that lists the feature in status.declaredFeatures.
	podRestarts = objects.Immutable("restarts=yes", func(p *v1.Pod, _ string) {
		const rule = `{"action": "RestartAllContainers", "exitCodes": {"operator": "In", "values": [1]}}`
		setFromJSON(&p.Spec.Containers[0], `{"restartPolicy": "Never", "restartPolicyRules": [%s]}`, rule)
	})
	podDisk = objects.Immutable("disk=ssd", func(p *v1.Pod, value string) { p.Spec.NodeSelector = map[string]string{"disk": value} })
	podZone = objects.Immutable("zone=z1|z2", func(p *v1.Pod, zones string) {
		either := &v1.NodeSelector{}
		for _, zone := range listed(zones) {
			either.NodeSelectorTerms = append(either.NodeSelectorTerms, nodesWithLabel(v1.LabelTopologyZone, zone).NodeSelectorTerms...)
		}
		requireNodes(p, either)
	})
	podPinned = objects.Immutable("pinned=n1|n2", func(p *v1.Pod, node string) {
		requireNodes(p, &v1.NodeSelector{NodeSelectorTerms: []v1.NodeSelectorTerm{{MatchFields: requireValue(metav1.ObjectNameField, node)}}})
	})
	podTolerates = objects.Mutable("tolerates=t1|t2|cordon", func(p *v1.Pod, key string) {
		toleration := v1.Toleration{Key: key, Operator: v1.TolerationOpExists}
		if key == "cordon" {
			toleration.Key = v1.TaintNodeUnschedulable
		}
		if !slices.Contains(p.Spec.Tolerations, toleration) {
			p.Spec.Tolerations = append(p.Spec.Tolerations, toleration)
		}
	})
)

// request sets a pod's request for a resource. Kubernetes demands an equal limit for an extended resource and for huge pages.
func request(p *v1.Pod, name v1.ResourceName, amount resource.Quantity) {
	resources := &p.Spec.Containers[0].Resources
	resources.Requests[name] = amount
	if !helper.IsOvercommitAllowed(core.ResourceName(name)) {
		if resources.Limits == nil {
			resources.Limits = v1.ResourceList{}
		}
		resources.Limits[name] = amount
	}
}

func requireNodes(p *v1.Pod, nodes *v1.NodeSelector) {
	affinityOf(p).NodeAffinity = &v1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: nodes}
}

// seeks, repels and spreads set pod affinity, anti-affinity and topology spread. The other fields modify what those three have set.
var (
	podSeeks = objects.Immutable("seeks=x|y", func(p *v1.Pod, app string) {
		affinityOf(p).PodAffinity = &v1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: onHostOf(app)}
	})
	podRepels = objects.Immutable("repels=x|y", func(p *v1.Pod, app string) {
		affinityOf(p).PodAntiAffinity = &v1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: onHostOf(app)}
	})
	podSpreads = objects.Immutable("spreads=x|y", func(p *v1.Pod, apps string) {
		// Two constraints must have different topology keys.
		keys := []string{v1.LabelHostname, v1.LabelTopologyZone}
		for i, app := range listed(apps) {
			p.Spec.TopologySpreadConstraints = append(p.Spec.TopologySpreadConstraints, v1.TopologySpreadConstraint{
				MaxSkew: 1, TopologyKey: keys[i], WhenUnsatisfiable: v1.DoNotSchedule, LabelSelector: labelSelector("app", app),
			})
		}
	})
	podBy = objects.Immutable("by=zone", func(p *v1.Pod, _ string) {
		for _, term := range termsOf(p) {
			term.TopologyKey = v1.LabelTopologyZone
		}
		spreadOf(p).TopologyKey = v1.LabelTopologyZone
	})
	podTeam = objects.Immutable("team=red", func(p *v1.Pod, team string) {
		for _, term := range termsOf(p) {
			term.NamespaceSelector = labelSelector("team", team)
		}
	})
	podDomains  = objects.Immutable("domains=2|3", func(p *v1.Pod, value string) { spreadOf(p).MinDomains = ptr.To(digit(value)) })
	podTaints   = objects.Immutable("taints=honor", func(p *v1.Pod, _ string) { spreadOf(p).NodeTaintsPolicy = ptr.To(v1.NodeInclusionPolicyHonor) })
	podAffinity = objects.Immutable("affinity=ignore", func(p *v1.Pod, _ string) { spreadOf(p).NodeAffinityPolicy = ptr.To(v1.NodeInclusionPolicyIgnore) })
)

func affinityOf(p *v1.Pod) *v1.Affinity {
	if p.Spec.Affinity == nil {
		p.Spec.Affinity = &v1.Affinity{}
	}
	return p.Spec.Affinity
}

func onHostOf(apps string) (terms []v1.PodAffinityTerm) {
	for _, app := range listed(apps) {
		terms = append(terms, v1.PodAffinityTerm{LabelSelector: labelSelector("app", app), TopologyKey: v1.LabelHostname})
	}
	return terms
}

// termsOf returns pointers to a pod's first required affinity term and first anti-affinity term, so that a second term stays plain.
func termsOf(p *v1.Pod) (terms []*v1.PodAffinityTerm) {
	affinity := ptr.Deref(p.Spec.Affinity, v1.Affinity{})
	if seeks := affinity.PodAffinity; seeks != nil {
		terms = append(terms, &seeks.RequiredDuringSchedulingIgnoredDuringExecution[0])
	}
	if repels := affinity.PodAntiAffinity; repels != nil {
		terms = append(terms, &repels.RequiredDuringSchedulingIgnoredDuringExecution[0])
	}
	return terms
}

// spreadOf returns a pod's first topology spread constraint. If the pod has none, it returns a dummy that callers can modify with no effect.
func spreadOf(p *v1.Pod) *v1.TopologySpreadConstraint {
	if len(p.Spec.TopologySpreadConstraints) == 0 {
		return &v1.TopologySpreadConstraint{}
	}
	return &p.Spec.TopologySpreadConstraints[0]
}

// These fields give a pod volumes and ResourceClaims.
var (
	podClaim = objects.Immutable("claim=c1|c2|c3", func(p *v1.Pod, claims string) {
		for _, claim := range listed(claims) {
			mount(p, claim, v1.VolumeSource{PersistentVolumeClaim: &v1.PersistentVolumeClaimVolumeSource{ClaimName: claim}})
		}
	})
	podEphemeral = objects.Immutable("ephemeral=s1", func(p *v1.Pod, class string) {
		template := &v1.PersistentVolumeClaimTemplate{Spec: claimOf(class)}
		mount(p, "scratch", v1.VolumeSource{Ephemeral: &v1.EphemeralVolumeSource{VolumeClaimTemplate: template}})
	})
	podISCSI = objects.Immutable("iscsi=d1|d2", func(p *v1.Pod, disks string) {
		for _, disk := range listed(disks) {
			mount(p, disk, v1.VolumeSource{ISCSI: &v1.ISCSIVolumeSource{TargetPortal: "192.0.2.1", IQN: "iqn.2001-04.com.example:" + disk}})
		}
	})
	podDevices = objects.Immutable("devices=r1|r2|r3", func(p *v1.Pod, claims string) {
		for _, claim := range listed(claims) {
			p.Spec.ResourceClaims = append(p.Spec.ResourceClaims, v1.PodResourceClaim{Name: claim, ResourceClaimName: &claim})
		}
	})
)

func mount(p *v1.Pod, name string, source v1.VolumeSource) {
	p.Spec.Volumes = append(p.Spec.Volumes, v1.Volume{Name: name, VolumeSource: source})
}

func validateNewPod(p *core.Pod) field.ErrorList {
	return validation.ValidatePodCreate(p, podValidationOptions())
}

func validatePodChange(p, before *core.Pod) field.ErrorList {
	opts := podValidationOptions()
	if equality.Semantic.DeepEqual(p.Spec.Containers[0].Resources, before.Spec.Containers[0].Resources) {
		return validation.ValidatePodUpdate(p, before, opts)
	}
	return validation.ValidatePodResize(p, before, opts)
}
