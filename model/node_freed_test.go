package model

import "testing"

const (
	behindAssumed = "add b; pop; assume b n1;" + rejected
	behindNominee = rejected + "add b nominated=n1;"
)

func TestAFreedNodeWakesThePodsThatFitRejected(t *testing.T) {
	table{
		behindAssumed + "bind b":                                            "unschedulable",
		behindAssumed + "bind b error":                                      "backoff",
		behindAssumed + "delete b":                                          "backoff",
		behindAssumed + "bind b; delete b":                                  "backoff",
		behindAssumed + "lag; delete b":                                     "unschedulable",
		behindAssumed + "lag; delete b; relist":                             "backoff",
		"add b; pop; assume b n1;" + inFlight + "delete b; fail a fit":      "backoff",
		"add b; pop; assume b n1;" + inFlight + "fail a affinity; delete b": "unschedulable",

		behindNominee + "delete b":                                 "backoff",
		behindNominee + "update b nominated=":                      "backoff",
		behindNominee + "nominate b n2":                            "backoff",
		behindNominee + "nominate b n1":                            "unschedulable",
		behindNominee + "pop; assume b n1":                         "unschedulable",
		behindNominee + "pop; assume b n2":                         "unschedulable (backoff)",
		behindNominee + "pop; assume b n2; bind b":                 "backoff",
		rejected + "add b priority=-1 nominated=n1; delete b":      "unschedulable (backoff)",
		rejected + "add b; delete b":                               "unschedulable",
		"add a nominated=n1; pop; fail a fit; update a nominated=": "unschedulable",
	}.places(t, Traits{FreedNodeWakes: true})
	table{behindAssumed + "delete b": "unschedulable"}.places(t, Traits{})
	table{"add b; pop; assume b n1;" + inFlight + "fail a affinity; delete b": "backoff"}.places(t, Traits{FreedNodeWakes: true, NoHints: true})
}
