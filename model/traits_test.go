package model

import (
	"strings"
	"testing"
)

func TestNoHints(t *testing.T) {
	table{
		rejected + "event quota":                     "backoff",
		rejected + "event node only=b":               "backoff",
		rejected + "update a annotation":             "unschedulable (backoff)",
		inFlight + "event quota; fail a fit":         "backoff",
		inFlight + "update a annotation; fail a fit": "unschedulable (backoff)",
	}.places(t, Traits{NoHints: true})
}

func TestNoBackoff(t *testing.T) {
	table{backingOff: "active", inFlight + "fail a error": "active"}.places(t, Traits{NoBackoff: true})
}

func TestNoTimeout(t *testing.T) {
	table{rejected + "advance 24h": "unschedulable"}.places(t, Traits{NoTimeout: true})
}

func TestDeleteWakes(t *testing.T) {
	table{
		rejected + "add b; delete b":             "backoff",
		rejected + "add b; withdraw b":           "backoff",
		rejected + "delete b":                    "unschedulable",
		rejected + "add b; pop; done b":          "unschedulable",
		inFlight + "add b; delete b; fail a fit": "backoff",
	}.places(t, Traits{DeleteWakes: true})
}

func TestInFlightLimit(t *testing.T) {
	table{
		"add a; add b; pop; pop":           "a",
		"add a; add b; pop; delete a; pop": "a",
		"add a; add b; pop; done a; pop":   "b",
	}.popped(t, Traits{InFlightLimit: 1})
}

func TestActiveCountsInFlight(t *testing.T) {
	table{
		inFlight:                      "active 1",
		inFlight + "delete a":         "active 0 to 1",
		inFlight + "delete a; done a": "",
	}.check(t, Traits{ActiveCountsInFlight: true}, gauges)
}

func TestFailClearsNomination(t *testing.T) {
	tab := table{"add a nominated=n1; pop; fail a fit": "", "add a nominated=n1; pop; fail a error": ""}
	tab.check(t, Traits{FailClearsNomination: true}, nominated)
	tab.check(t, Traits{FailClearsNomination: true}, nominatedNodeName)
}

func TestFailKeepsPublished(t *testing.T) {
	const nominee = "add a nominated=n1; nominate a n2; pop;"
	tab := table{
		nominee + "fail a fit":                                "n1",
		nominee + "fail a error":                              "",
		nominee + "assume a n1; bind a error":                 "",
		expectationOn + nominee + "fail a error":              "n1",
		expectationOn + nominee + "assume a n2; bind a error": "n2",
		"add a; nominate a n1; pop; fail a fit":               "",
	}
	traits := Traits{FailClearsNomination: true, FailKeepsPublished: true}
	tab.check(t, traits, nominated)
	tab.check(t, traits, nominatedNodeName)
}

func TestTieBreakAndCompare(t *testing.T) {
	const olderButFailed = "add a; add b; pop; fail a fit; activate a"
	byNameBackwards := func(a, b Rank) int { return strings.Compare(b.Name, a.Name) }
	for _, c := range []struct {
		traits     Traits
		text, want string
	}{
		{Traits{}, olderButFailed, "b"},
		{Traits{TieBreak: ByCreation}, olderButFailed, "a"},
		{Traits{TieBreak: AnyOrder}, olderButFailed, "ab"},
		{Traits{TieBreak: AnyOrder}, "add a; add b priority=1", "b"},
		{Traits{Compare: byNameBackwards}, "add a priority=1; add b", "b"},
	} {
		accepted := ""
		for _, name := range []string{"a", "b"} {
			if popping(t, c.traits, c.text).Popped(firstVersions(name)) == nil {
				accepted += name
			}
		}
		if accepted != c.want {
			t.Errorf("%s, with %+v: a pop may take %q, want %q", c.text, c.traits, accepted, c.want)
		}
	}
}
