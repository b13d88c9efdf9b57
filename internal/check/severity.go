package check

import (
	"slices"
	"strings"
)

// Severity says how much harm a bug does.
type Severity string

// The severities, from the worst to the least harmful.
const (
	// High is for pods that are lost, duplicated or stranded, and for crashes.
	High Severity = "high"
	// Medium is for pods that are scheduled too early, too late or in the wrong order, and for leaks and stale state.
	Medium Severity = "medium"
	// Low is for metrics and records that are wrong.
	Low Severity = "low"
)

// The ids, rule names and name prefixes (the part before "/") of low and medium severity. Anything not listed is high.
var (
	low    = strings.Fields("gauge record cluster/status race/outcome:gauges")
	medium = strings.Fields(`timing order nomination object expect group/object group/entry binding/published binding/condition
		membership/wake:needless membership/gates:wrong-blame membership/in-flight:leaked crash/leak
		race/outcome:backoff-skipped race/outcome:update-lost race/outcome:pop-asleep`)
)

// SeverityOf returns the severity of a finding id.
func SeverityOf(id string) Severity {
	rule, _, _ := strings.Cut(id, ":")
	prefix, _, _ := strings.Cut(rule, "/")
	covers := func(name string) bool { return name == id || name == rule || name == prefix }
	switch {
	case slices.ContainsFunc(low, covers):
		return Low
	case slices.ContainsFunc(medium, covers):
		return Medium
	default:
		return High
	}
}
