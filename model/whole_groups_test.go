package model

import "testing"

func TestWithWholeGroupsOnlyEndGroupEndsAMembersAttempt(t *testing.T) {
	const popped = twoMembers + "pop;"
	table{
		popped + "fail a fit":                        "in-flight",
		popped + "done a":                            "in-flight",
		popped + "end-group g success":               "assumed",
		popped + "end-group g success; bind a":       "bound",
		popped + "end-group g success; bind a error": "active",
		popped + "end-group g rejected":              "backoff",
		popped + "end-group g error":                 "backoff",
		popped + "delete a; end-group g success":     "gone",
		popped + "delete-group g; end-group g error": "incomplete",

		inFlight + "delete a; add-group g; add a group=g; pop; end-group g success": "assumed",
	}.places(t, Traits{WholeGroups: true})
}
