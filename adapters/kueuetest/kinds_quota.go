package kueuetest

import (
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

const (
	yes, no = "yes", "no"
	// The labels and the taint that steps set.
	zoneLabel, poolLabel, rackLabel, teamLabel = v1.LabelTopologyZone, "example.com/pool", "example.com/rack", "example.com/team"
	taintKey                                   = "example.com/reserved"
)

// quantity parses a word of a step, which must be in lower case, as in "5p" for 5P.
func quantity(word string) resource.Quantity { return resource.MustParse(strings.ToUpper(word)) }

func optionalQuantity(word string) *resource.Quantity {
	if word == objects.None {
		return nil
	}
	return ptr.To(quantity(word))
}

// unlessNone returns the zero value for the word "none".
func unlessNone[T ~string](word string) T {
	if word == objects.None {
		return ""
	}
	return T(word)
}

func taintsIf(word string) []v1.Taint {
	if word != yes {
		return nil
	}
	return []v1.Taint{{Key: taintKey, Effect: v1.TaintEffectNoSchedule}}
}

func tolerationsIf(word string) []v1.Toleration {
	if word != yes {
		return nil
	}
	return []v1.Toleration{{Operator: v1.TolerationOpExists}}
}

func setNodeLabel(f *kueue.ResourceFlavor, key, word string) {
	labels := &v1.Node{ObjectMeta: metav1.ObjectMeta{Labels: f.Spec.NodeLabels}}
	objects.SetLabel(labels, key, word)
	f.Spec.NodeLabels = labels.Labels
}

var (
	flavorTopology = objects.Immutable("topology=t1", func(f *kueue.ResourceFlavor, word string) {
		f.Spec.TopologyName = ptr.To(kueue.TopologyReference(word))
		setNodeLabel(f, poolLabel, yes)
	})
	flavorTaint     = objects.Mutable("taint=yes|no", func(f *kueue.ResourceFlavor, word string) { f.Spec.NodeTaints = taintsIf(word) })
	flavorTolerates = objects.Mutable("tolerates=yes|no", func(f *kueue.ResourceFlavor, word string) { f.Spec.Tolerations = tolerationsIf(word) })
	flavorZone      = objects.Mutable("zone=z1|z2|none", func(f *kueue.ResourceFlavor, word string) { setNodeLabel(f, zoneLabel, word) })

	flavors = objects.Kind[*kueue.ResourceFlavor]{
		Step: "flavor", Names: []string{"f1", "f2", "f3"}, Resource: flavorAPI, Finalized: true,
		New:    func(string) *kueue.ResourceFlavor { return &kueue.ResourceFlavor{} },
		Fields: []objects.Field[*kueue.ResourceFlavor]{flavorTopology, flavorTaint, flavorTolerates, flavorZone},
	}
)

// quotaGroups is the list of resource groups of a ClusterQueue or a Cohort. Steps keep it to one group, in which every flavor has
// the same quota.
type quotaGroups []kueue.ResourceGroup

func (g quotaGroups) withFlavors(word string) quotaGroups {
	g = g.orDefault()
	template := g[0].Flavors[0]
	g[0].Flavors = nil
	for name := range strings.SplitSeq(word, ",") {
		template.Name = kueue.ResourceFlavorReference(name)
		g[0].Flavors = append(g[0].Flavors, *template.DeepCopy())
	}
	return g
}

func (g quotaGroups) orDefault() quotaGroups {
	if len(g) > 0 {
		return g
	}
	return quotaGroups{{
		CoveredResources: []v1.ResourceName{v1.ResourceCPU},
		Flavors:          []kueue.FlavorQuotas{{Name: "f1", Resources: []kueue.ResourceQuota{{Name: v1.ResourceCPU}}}},
	}}
}

func (g quotaGroups) withCPU(change func(*kueue.ResourceQuota)) quotaGroups {
	g = g.orDefault()
	for _, flavor := range g[0].Flavors {
		change(&flavor.Resources[0])
	}
	return g
}

func (g quotaGroups) withMemory(word string) quotaGroups {
	g = g.orDefault()
	g[0].CoveredResources = g[0].CoveredResources[:1]
	if word != objects.None {
		g[0].CoveredResources = append(g[0].CoveredResources, v1.ResourceMemory)
	}
	for i := range g[0].Flavors {
		quotas := g[0].Flavors[i].Resources[:1]
		if word != objects.None {
			quotas = append(quotas, kueue.ResourceQuota{Name: v1.ResourceMemory, NominalQuota: quantity(word)})
		}
		g[0].Flavors[i].Resources = quotas
	}
	return g
}

// quotaFields are the fields that ClusterQueues and Cohorts share.
type quotaFields[T apiserver.Object] struct{ flavors, cpu, memory, borrow, lend, weight objects.Field[T] }

func newQuotaFields[T apiserver.Object](groupsOf func(T) *[]kueue.ResourceGroup, sharingOf func(T) **kueue.FairSharing) quotaFields[T] {
	field := func(spec string, change func(quotaGroups, string) quotaGroups) objects.Field[T] {
		return objects.Mutable(spec, func(o T, word string) { *groupsOf(o) = change(*groupsOf(o), word) })
	}
	ofCPU := func(spec string, change func(*kueue.ResourceQuota, string)) objects.Field[T] {
		return field(spec, func(g quotaGroups, word string) quotaGroups {
			return g.withCPU(func(quota *kueue.ResourceQuota) { change(quota, word) })
		})
	}
	return quotaFields[T]{
		flavors: field("flavors=f1|f2|f1,f2|f2,f1|f3|f2,f3", quotaGroups.withFlavors),
		memory:  field("memory=2|4|none", quotaGroups.withMemory),
		cpu:     ofCPU("cpu=2|1|3|4|0|6", func(quota *kueue.ResourceQuota, word string) { quota.NominalQuota = quantity(word) }),
		borrow:  ofCPU("borrow=1|0|2|none", func(quota *kueue.ResourceQuota, word string) { quota.BorrowingLimit = optionalQuantity(word) }),
		lend:    ofCPU("lend=1|0|2|none", func(quota *kueue.ResourceQuota, word string) { quota.LendingLimit = optionalQuantity(word) }),
		weight: objects.Mutable("weight=1|2|0", func(o T, word string) {
			*sharingOf(o) = &kueue.FairSharing{Weight: optionalQuantity(word)}
		}),
	}
}

func (f quotaFields[T]) all() []objects.Field[T] {
	return []objects.Field[T]{f.flavors, f.cpu.Also(huge...), f.memory, f.borrow.Also(huge...), f.lend, f.weight}
}

// huge lists amounts of CPU that overflow an int64 of millicores: two of the first, or one of the second.
var huge = []string{"5p", "10p"}

var (
	cohortParent = objects.Mutable("parent=h1|h2|h3|none", func(c *kueue.Cohort, word string) {
		c.Spec.ParentName = unlessNone[kueue.CohortReference](word)
	})
	cohortQuota = newQuotaFields(
		func(c *kueue.Cohort) *[]kueue.ResourceGroup { return &c.Spec.ResourceGroups },
		func(c *kueue.Cohort) **kueue.FairSharing { return &c.Spec.FairSharing })

	cohorts = objects.Kind[*kueue.Cohort]{
		Step: "cohort", Names: []string{"h1", "h2", "h3"}, Resource: cohortAPI,
		New:    func(string) *kueue.Cohort { return &kueue.Cohort{} },
		Fields: slices.Concat([]objects.Field[*kueue.Cohort]{cohortParent}, cohortQuota.all()),
	}
)
