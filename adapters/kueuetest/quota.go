package kueuetest

import (
	"k8s.io/apimachinery/pkg/api/resource"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// quotaNode is a ClusterQueue or a Cohort. Its methods do the arithmetic that Kueue's API documents for quotas and their limits.
type quotaNode struct {
	kind, name string
	groups     []kueue.ResourceGroup
	parent     *quotaNode
	children   []*quotaNode
	// used and admitted count the workloads of a ClusterQueue itself.
	used     usage
	admitted int
}

// quotaTree holds the nodes of all cohort trees by name. cohorts includes each cohort that is named but has no object.
type quotaTree struct{ queues, cohorts map[string]*quotaNode }

func quotaTreeOf(s *apiserver.Server) quotaTree {
	t := quotaTree{map[string]*quotaNode{}, map[string]*quotaNode{}}
	for _, cohort := range apiserver.Stored[*kueue.Cohort](s, cohortAPI) {
		n := t.cohort(kueue.CohortReference(cohort.Name))
		n.groups = cohort.Spec.ResourceGroups
		t.attach(n, cohort.Spec.ParentName)
	}
	for _, queue := range apiserver.Stored[*kueue.ClusterQueue](s, clusterQueueAPI) {
		t.queues[queue.Name] = &quotaNode{kind: "ClusterQueue", name: queue.Name, groups: queue.Spec.ResourceGroups, used: usage{}}
		t.attach(t.queues[queue.Name], queue.Spec.CohortName)
	}
	for _, w := range workloadsOf(s) {
		if !holdsQuota(w) {
			continue
		}
		if n := t.queues[string(w.Status.Admission.ClusterQueue)]; n != nil {
			n.used.add(w)
			n.admitted++
		}
	}
	return t
}

func (t quotaTree) cohort(name kueue.CohortReference) *quotaNode {
	if t.cohorts[string(name)] == nil {
		t.cohorts[string(name)] = &quotaNode{kind: "Cohort", name: string(name)}
	}
	return t.cohorts[string(name)]
}

func (t quotaTree) attach(n *quotaNode, parent kueue.CohortReference) {
	if parent != "" {
		n.parent = t.cohort(parent)
		n.parent.children = append(n.parent.children, n)
	}
}

// root returns the top of a node's tree, or nil if its ancestors form a cycle. No other method may be called in that case.
func (n *quotaNode) root() *quotaNode {
	for seen := map[*quotaNode]bool{}; !seen[n]; n = n.parent {
		if seen[n] = true; n.parent == nil {
			return n
		}
	}
	return nil
}

func (n *quotaNode) quota(fr flavorResource) (quota kueue.ResourceQuota, listed bool) {
	for _, group := range n.groups {
		for _, flavor := range group.Flavors {
			for _, quota := range flavor.Resources {
				if flavor.Name == fr.flavor && quota.Name == fr.resource {
					return quota, true
				}
			}
		}
	}
	return quota, false
}

func (n *quotaNode) lists(fr flavorResource) bool {
	_, listed := n.quota(fr)
	return listed
}

func (n *quotaNode) nominalQuotas() usage {
	quotas := usage{}
	for _, group := range n.groups {
		for _, flavor := range group.Flavors {
			for _, quota := range flavor.Resources {
				quotas[flavorResource{flavor.Name, quota.Name}] = quota.NominalQuota
			}
		}
	}
	return quotas
}

// total returns the node's nominal quota, plus what its children lend to it.
func (n *quotaNode) total(fr flavorResource) resource.Quantity {
	own, _ := n.quota(fr)
	total := own.NominalQuota
	for _, child := range n.children {
		total = plus(total, excess(child.total(fr), child.kept(fr)))
	}
	return total
}

// kept returns the part of the node's total that its lending limit keeps from its parent.
func (n *quotaNode) kept(fr flavorResource) resource.Quantity {
	if own, _ := n.quota(fr); own.LendingLimit != nil {
		return excess(n.total(fr), *own.LendingLimit)
	}
	return resource.Quantity{}
}

// drawn returns how much the node's workloads and children draw on its total.
func (n *quotaNode) drawn(fr flavorResource) resource.Quantity {
	drawn := n.used[fr]
	for _, child := range n.children {
		drawn = plus(drawn, excess(child.drawn(fr), child.kept(fr)))
	}
	return drawn
}

// overdrawn returns the first node, from n upwards, that uses more than it may, and what it may use. It returns nil if there is none.
func (n *quotaNode) overdrawn(fr flavorResource) (*quotaNode, resource.Quantity) {
	for ; n.parent != nil; n = n.parent {
		if !exceeds(n.drawn(fr), n.kept(fr)) {
			return nil, resource.Quantity{}
		}
		if own, _ := n.quota(fr); own.BorrowingLimit != nil {
			if limit := plus(n.total(fr), *own.BorrowingLimit); exceeds(n.drawn(fr), limit) {
				return n, limit
			}
		}
	}
	if exceeds(n.drawn(fr), n.total(fr)) {
		return n, n.total(fr)
	}
	return nil, resource.Quantity{}
}

func (n *quotaNode) admittedInSubtree() int {
	admitted := n.admitted
	for _, child := range n.children {
		admitted += child.admittedInSubtree()
	}
	return admitted
}
