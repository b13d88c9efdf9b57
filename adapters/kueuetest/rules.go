package kueuetest

import (
	"cmp"

	"github.com/queueconform/queueconform/target"
)

// rules are checked in this order. After changing the list, run this package's tests with -update to rewrite rules.json.
// The wake rule makes Kueue try its workloads again, and the restart rule replaces Kueue, so they come last.
var rules = target.Rules(
	settleRule,
	capacityRule,
	statusRule,
	gaugeRule,
	invariantRule,
	wakeRule,
	restartRule,
)

// ruleFunc is the form of a rule's function in this package.
type ruleFunc func(*cluster) target.Result

// afterStep adds the journal's notes and the manifests of the trace to the result of a rule.
func afterStep(f ruleFunc) ruleFunc {
	return func(c *cluster) target.Result {
		result := f(c)
		result.Notes, result.Inconclusive = c.journal.takeNotes(), cmp.Or(result.Inconclusive, c.unchecked)
		if result.Violation != nil {
			result.Violation.Evidence = c.evidence()
		}
		for i := range result.Readings {
			result.Readings[i].Evidence = c.evidence()
		}
		return result
	}
}

// whenAtRest is like afterStep, but checks nothing while something is held back, or after a step that did nothing.
func whenAtRest(f ruleFunc) ruleFunc {
	return afterStep(func(c *cluster) target.Result {
		if !c.atRest || c.idle {
			return target.Result{}
		}
		return f(c)
	})
}
