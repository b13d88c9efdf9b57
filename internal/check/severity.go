package check

import (
	"slices"
	"strings"
)

// The families, rules and ids that are not of high severity. A new rule is high until it is listed here.
var (
	low    = strings.Fields("gauge record race/outcome:gauges")
	medium = strings.Fields(`timing order nomination object expect group/object group/entry binding/published binding/condition
		membership/wake:needless membership/gates:wrong-blame membership/in-flight:leaked crash/leak
		race/outcome:backoff-skipped race/outcome:update-lost race/outcome:pop-asleep`)
)

// SeverityOf returns how much harm a finding with an id stands for.
func SeverityOf(id string) Severity {
	rule, _, _ := strings.Cut(id, ":")
	family, _, _ := strings.Cut(rule, "/")
	covers := func(name string) bool { return name == id || name == rule || name == family }
	switch {
	case slices.ContainsFunc(low, covers):
		return Low
	case slices.ContainsFunc(medium, covers):
		return Medium
	default:
		return High
	}
}
