package check

import "github.com/queueconform/queueconform/trace"

// Severity says how much harm a bug does.
type Severity string

// The severities, the worst first.
const (
	// High is for work that is lost, doubled or stranded, and for crashes.
	High Severity = "high"
	// Medium is for work that is done too early, too late or out of order.
	Medium Severity = "medium"
	// Low is for metrics and records that are wrong.
	Low Severity = "low"
)

// Bug is an upstream bug that the target's release is known to have.
type Bug struct {
	Name     string
	Severity Severity
	Upstream Upstream
	// Traces show the bug. It counts as present only if one of them fails on the target, and matches one of Patterns.
	Traces   []trace.Trace
	Patterns Filter
}

// Upstream is what a report says of a bug from the catalogue. It is part of the JSON report.
type Upstream struct {
	Title string `json:"title"`
	// Repository is on GitHub, as in "kubernetes/kubernetes". Issue and Fix are numbers there, or 0.
	Repository string `json:"repository"`
	Issue      int    `json:"issue,omitempty"`
	Fix        int    `json:"fix,omitempty"`
	// FixedIn is a release that has the fix, or "".
	FixedIn string `json:"fixedIn,omitempty"`
}
