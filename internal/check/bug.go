package check

import "github.com/queueconform/queueconform/trace"

// Bug is an entry of the catalogue: an upstream bug that the target's release is known to have.
type Bug struct {
	Name     string
	Severity Severity
	Upstream Upstream
	// Traces reproduce the bug. The bug counts as present only if one of the traces has a violation that matches Patterns.
	Traces   []trace.Trace
	Patterns Filter
}

// Upstream says where a bug from the catalogue was reported and fixed. It is part of the JSON report.
type Upstream struct {
	Title string `json:"title"`
	// Repository is a GitHub repository, such as "kubernetes/kubernetes". Issue and Fix are issue and PR numbers in it, or 0.
	Repository string `json:"repository"`
	Issue      int    `json:"issue,omitempty"`
	Fix        int    `json:"fix,omitempty"`
	// FixedIn is a release that has the fix, or "".
	FixedIn string `json:"fixedIn,omitempty"`
}
