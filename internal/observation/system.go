package observation

import "github.com/queueconform/queueconform/target"

// SystemOutcome is what a whole system showed after a step, or at the end of its trace.
type SystemOutcome struct {
	// Reply is the system's answer to the step. It is nil at the end of the trace.
	Reply *Reply
	// Places says where each pod is.
	Places  map[string]string
	Results []RuleResult
}

// RuleResult is what one of the system's own rules saw.
type RuleResult struct {
	Rule string
	target.Result
}
