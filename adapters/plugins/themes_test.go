package conformance

// theme is a set of steps that bear on each other. The themes follow what the plugins
// read, and not what they register for, since the faults lie in the difference.
//
// Each step is a form, in short: * is any of the kind's names, a bare key is
// that attribute with any of its values, and KEY? is left out half of the time.
type theme struct {
	name string
	// opens sets the stage, in order. The steps are then drawn, one as often as another.
	opens, steps []string
	// weight is that of each step, if it is not the usual one.
	weight int
}

// Most themes open with a pod that their plugin may refuse, since only a parked pod can be stranded.
var themes = []theme{
	{opens: []string{"node n1"}, steps: []string{"node n1|n2|n3", "node n1|n2|n2|n3 deleted", "pod * deleted", "pod * terminating"}, weight: 8},
	{
		name:  "resources",
		opens: []string{"pod a cpu=1|cpu=2 port? on=n1", "pod b cpu port? gpu?"},
		steps: []string{
			"pod * cpu", "pod * cpu on", "pod * gpu on?", "pod * port on? cpu?", "pod * cpu gate",
			"node * cpu", "node * pods", "node * gpu", "pod * deleted",
		},
	},
	{
		name:  "nodes",
		opens: []string{"node n1 taint? cordon?"},
		steps: []string{
			"pod * disk? zone? pinned?", "pod * tolerates", "pod * gate=yes disk?", "pod * gate=no", "pod * restarts",
			"node * zone", "node * disk", "node * taint", "node * cordon", "node * taint? cordon? zone?", "node * restarts",
		},
	},
	{
		name:  "affinity",
		opens: []string{"node n1 zone=z1", "pod a app=x on", "node n1|n2 cordon? taint? zone?", "pod b app? seeks=x by?"},
		steps: []string{
			"pod * app", "pod a|b app", "pod * app on", "pod * app? seeks by?", "pod * deleted",
			"node * zone", "node * cordon", "node * taint",
		},
	},
	{
		name:  "anti-affinity",
		opens: []string{"node n1 zone=z1", "node n1|n2 zone=z1", "pod a app? repels=x by? on", "pod b app=x repels? by?"},
		steps: []string{
			"pod * app", "pod a|b app", "pod * app on", "pod * app? repels by? on?", "pod * deleted",
			"node * zone", "node n1|n2 deleted", "node * taint",
		},
	},
	{
		name:  "namespaces",
		opens: []string{"namespace * team=red", "pod a app? repels? team on=n1 namespace?", "pod b app? |seeks=x|repels=x team namespace?"},
		steps: []string{
			"pod * app", "pod * app on=n1 namespace?", "pod * seeks=x team namespace?", "pod * repels=x team on? namespace?",
			"pod * deleted", "namespace * team", "namespace other deleted",
		},
	},
	{
		name: "spread",
		opens: []string{
			"node n1 zone=z1 disk=ssd", "node n2 zone=z2 disk=ssd|disk=ssd|disk=none taint=t1|cordon=yes|pods=1", "pod a app=x on=n1",
			"pod b app=x spreads=x by? disk? taints? affinity? domains?",
		},
		steps: []string{
			"pod * app", "pod * app=x on", "pod * app=x spreads=x by? disk? taints?", "pod * app? spreads by? domains? affinity? zone?",
			"pod * tolerates", "pod b tolerates", "pod * terminating", "node n1|n2|n3 zone", "node n1|n2|n2 disk", "node n1|n2|n3 taint", "node n1|n2 cordon",
		},
	},
	{
		name: "volumes",
		opens: []string{
			"node n1 zone?", "class s1 binding? provisioner? zone?", "volume v1 zone? reach?", "claim c1 |volume=v1", "pod a claim=c1",
		},
		steps: []string{
			"pod * claim=c1|claim=c2", "claim c1|c2 class? size?", "claim c1|c2 volume=v1|volume=v2", "claim c1|c2 deleted",
			"volume v1|v2 zone", "volume v1|v2 reach? class? size?", "volume v1|v2 deleted",
			"class * binding? provisioner?", "class * zone", "class * deleted", "node * zone",
		},
	},
	{
		name:  "zonal-volumes",
		opens: []string{"node n1 zone", "class s1 binding?", "volume v1 zone=z1|zone=z2", "claim c1 volume=v1", "pod a claim=c1"},
		steps: []string{
			"volume v1|v2 zone", "node * zone", "claim c1|c2 |volume=v1|volume=v2", "pod * claim=c1|claim=c2", "class s1 binding?", "class s1 deleted",
		},
	},
	{
		name:  "static-volumes",
		opens: []string{"class s1 provisioner=none", "volume v1 class? size?", "claim c1 size?", "pod a claim=c1"},
		steps: []string{"volume v1|v2 class", "volume v1|v2 size", "volume v1|v2 deleted", "claim c1|c2 volume=v1|volume=v2", "pod * claim=c1|claim=c2"},
	},
	{
		name:  "exclusive-volumes",
		opens: []string{"class s1", "claim c1 access"},
		steps: []string{"pod * claim=c1 on?", "pod * iscsi=d1 on? namespace?", "claim c1 access?", "claim c1 deleted", "pod * deleted"},
	},
	{
		name:  "capacity",
		opens: []string{"node n1 zone?", "class s1", "csi-driver * capacity=yes", "claim c1 size?", "pod a claim=c1|ephemeral=s1"},
		steps: []string{
			"pod * claim=c1|claim=c2|ephemeral=s1", "claim c1|c2 size?", "csi-driver * capacity", "csi-driver * deleted",
			"capacity * size zone?", "capacity * size", "capacity * largest", "capacity * deleted", "class s1 deleted", "class s1", "node * zone",
		},
	},
	{
		name: "limits",
		opens: []string{
			"class s1", "csi-node n1 volumes=0|volumes=1|volumes=1", "volume v1", "claim c1 |volume=v1", "claim c2", "csi-driver * required?",
			"pod a claim=c2 on?", "pod b claim=c1|claim=c1|ephemeral=s1",
		},
		steps: []string{
			"pod * claim=c1|claim=c2 on?", "pod * claim=c1|claim=c2|ephemeral=s1", "csi-node n1|n1|n2 volumes", "csi-node n1|n2 deleted",
			"attachment * volume?", "attachment * deleted", "csi-driver * required", "csi-driver * deleted",
			"claim * volume?", "claim * deleted", "volume *", "volume * deleted", "class s1 deleted", "pod * deleted",
		},
	},
	{
		name:  "attachments",
		opens: []string{"class s1", "csi-node n1 volumes=1", "volume v1", "attachment h1", "claim c1", "pod a claim=c1|ephemeral=s1"},
		steps: []string{"attachment * volume? node?", "attachment * deleted", "volume *", "volume * deleted", "claim c1 volume", "pod * claim=c1"},
	},
	{
		name: "devices",
		opens: []string{
			"device-class *", "slice l1 pool? zone? slices?", "slice l1|l2 pool? generation? slices? devices?", "device-claim r1 count?", "device-claim r2",
			"pod a devices=r2", "pod b devices=r1",
		},
		steps: []string{
			"pod * devices", "pod * deleted", "device-claim * count?", "device-claim * deleted", "device-class * model", "device-class * deleted",
			"slice * node? pool? devices?", "slice * generation? slices?", "slice * model? taint?", "slice * deleted", "node * zone",
		},
	},
	{
		name:  "extended-resources",
		opens: []string{"device-class * extended", "slice l1 devices?", "node n1 gpu?", "pod a gpu"},
		steps: []string{
			"pod * gpu", "pod * deleted", "node * gpu", "device-class * extended", "device-class * deleted", "slice * node? devices", "slice * deleted",
		},
	},
	{
		name:  "preemption",
		opens: []string{"pod a cpu=1|cpu=2 on=n1 app?", "pod b cpu=2 priority app? port?"},
		steps: []string{
			"pod * cpu=1|cpu=2 priority app?", "pod * cpu=1|cpu=2 app?", "pod * priority? port app?", "pod * priority? repels app?",
			"pod * app", "pod * cpu", "pod * deleted", "node * cpu",
		},
	},
	{
		name:  "vetoes",
		steps: []string{"pod * veto cpu? app? port?", "pod * veto=wait cpu? app", "pod * veto=none", "pod * cpu? port? repels?"},
	},
	{
		name:  "timing",
		steps: []string{"lag attempt", "lag *", "catch-up", "catch-up", "pod * cpu"},
	},
}
