package model

import "testing"

func nominated(m *Model) string { return m.Pod("a").Nominated }

func nominatedNodeName(m *Model) string { return m.Pod("a").Published }

func TestNomination(t *testing.T) {
	table{
		"add a nominated=n1":                            "n1",
		"add a gates nominated=n1":                      "n1",
		"add a nominated=n1; pop":                       "n1",
		"add a nominated=n1; pop; fail a fit":           "n1",
		"add a nominated=n1; nominate a n2":             "n2",
		"add a nominated=n1; nominate a none":           "",
		"add a nominated=n1; delete a; add a":           "",
		"add a; delete a; nominate a n1; add a":         "",
		inFlight + "assume a n1; bind a; nominate a n2": "",
		// A nomination survives a restart only if it is in status.nominatedNodeName.
		"add a nominated=n1; restart":   "n1",
		"add a; nominate a n1; restart": "",
	}.check(t, Traits{}, nominated)
}

func TestAnUpdateRenominatesUnlessNeitherVersionNamesANode(t *testing.T) {
	table{
		"add a; update a nominated=n1":                      "n1",
		"add a nominated=n1; update a nominated=":           "",
		"add a nominated=n1; nominate a n2; update a label": "n1",
		"add a; nominate a n2; update a label":              "n2",
		"add a nominated=n1; pop; update a nominated=n2":    "n1",
	}.check(t, Traits{}, nominated)
}

func TestWritesOfNominatedNodeName(t *testing.T) {
	table{
		inFlight + "assume a n1":                                                 "",
		expectationOn + inFlight + "assume a n1":                                 "n1",
		expectationOn + inFlight + "assume a n1; restart":                        "n1",
		expectationOn + inFlight + "assume a n1; bind a error":                   "",
		"add a nominated=n1; pop; assume a n1; bind a error":                     "",
		"add a nominated=n1; pop; fail a error":                                  "n1",
		expectationOn + inFlight + "lag; assume a n1; catch-up":                  "n1",
		expectationOn + inFlight + "lag; delete a; add a; assume a n1; catch-up": "",
	}.check(t, Traits{}, nominatedNodeName)
}

func TestAFailureThatNominates(t *testing.T) {
	const nominee = "add a nominated=n1; pop; nominate a n2;"
	table{
		nominee + "fail a fit":               "n2",
		nominee + "fail a fit nominate":      "n1",
		nominee + "fail a error nominate=n3": "n3",
		nominee + "fail a fit nominate=none": "",
	}.check(t, Traits{}, nominated)
}
