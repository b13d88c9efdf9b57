package kueuetest

import (
	"testing"

	v1 "k8s.io/api/core/v1"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
)

func TestOverdrawnFollowsTheLimits(t *testing.T) {
	cpu := flavorResource{"f1", v1.ResourceCPU}
	node := func(name, nominal, borrow, lend, used string, children ...*quotaNode) *quotaNode {
		groups := quotaGroups{}.withCPU(func(quota *kueue.ResourceQuota) {
			quota.NominalQuota, quota.BorrowingLimit, quota.LendingLimit = quantity(nominal), optionalQuantity(borrow), optionalQuantity(lend)
		})
		n := &quotaNode{name: name, groups: groups, used: usage{cpu: quantity(used)}, children: children}
		for _, child := range children {
			child.parent = n
		}
		return n
	}
	for _, c := range []struct{ name, used, borrow, siblingLends, siblingUses, cohortBorrows, want string }{
		{"all of the tree's quota", "7", "none", "none", "0", "none", ""},
		{"more than the tree has", "8", "none", "none", "0", "none", "root"},
		{"up to the borrowing limit", "3", "1", "none", "0", "none", ""},
		{"past the borrowing limit", "4", "1", "none", "0", "none", "queue"},
		{"what the sibling keeps", "7", "none", "1", "0", "none", "root"},
		{"the sibling uses only what it keeps", "6", "none", "1", "1", "none", ""},
		{"past the cohort's borrowing limit", "6", "none", "none", "0", "1", "cohort"},
		{"a huge amount", "10p", "none", "none", "0", "none", "root"},
	} {
		queue := node("queue", "2", c.borrow, "none", c.used)
		node("root", "3", "none", "none", "0", node("cohort", "0", c.cohortBorrows, "none", "0", queue, node("sibling", "2", "none", c.siblingLends, c.siblingUses)))
		if over, _ := queue.overdrawn(cpu); (over == nil) != (c.want == "") || over != nil && over.name != c.want {
			t.Errorf("%s: want %q overdrawn, got %+v", c.name, c.want, over)
		}
	}
}
