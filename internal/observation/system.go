package observation

import "github.com/queueconform/queueconform/target"

// SystemOutcome is what a whole system showed after a step, or at the end of its trace.
type SystemOutcome struct {
	// Reply is the system's answer to the step. It is nil for the check at the end of the trace.
	Reply *Reply
	// Places maps each pod's name to a description of where it is, such as "on n1".
	Places  map[string]string
	Results []RuleResult
}

// RuleResult is the result of checking one rule of a whole system.
type RuleResult struct {
	Rule string
	target.Result
}
