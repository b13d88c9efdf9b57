package model

import (
	"fmt"
	"testing"
)

const tree = "add-composite p; add-group g parent=p; add-group h parent=p; add a group=g; add b group=h;"

func TestTrees(t *testing.T) {
	table{
		"add-group g parent=p; add a group=g":                                                             "incomplete",
		"add-group g parent=p; add a group=g; add-composite p":                                            "active",
		"add-group g parent=p; add a group=g; add-group p":                                                "incomplete",
		"add-group g parent=p; add a group=g; add-composite p parent=q; add-composite q parent=p":         "incomplete",
		"add-composite p; add-group h parent=p; add b group=h gates; add a group=g; add-group g parent=p": "gated",

		tree + "delete-group h":                               "active",
		tree + "delete-group g":                               "incomplete",
		tree + "delete-composite p":                           "incomplete",
		tree + "delete-composite g":                           "active",
		tree + "gate a; delete-group h":                       "gated",
		tree + "add-group i parent=p; gate a; delete-group i": "active (gated)",
		tree + "pop; fail a fit":                              "pending",
		tree + "pop; fail a fit; end-group g rejected":        "pending",
		tree + "pop; fail a fit; end-group p rejected":        "backoff",
		tree + "pop; delete-group g; add-group g; fail a fit": "active",
	}.places(t, Traits{})
}

func TestATreeSortsByItsRoot(t *testing.T) {
	table{
		"add c;" + tree + "pop": "c",
		"add c; add-composite p priority=1; add-group g parent=p; add a group=g; pop": "a",
		"add c; add-composite p; add-group g parent=p priority=1; add a group=g; pop": "c",
		tree + "pop": "a b",
	}.popped(t, Traits{})
}

func TestOpenTree(t *testing.T) {
	table{
		tree: "[]",
		tree + "add-group i; update-group h; pop": "[composite p updates=0 group g parent=p updates=0 group h parent=p updates=1]",
	}.check(t, Traits{}, func(m *Model) string { return fmt.Sprint(m.OpenTree()) })
}
