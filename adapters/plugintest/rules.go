package plugintest

import (
	"github.com/queueconform/queueconform/target"
)

// rules are checked in this order. After changing the list, run this package's tests with -update to rewrite rules.json.
// The restart rule may change the state of a plugin, so no later rule may use the running scheduler.
var rules = target.Rules(
	settleRule,
	preemptionRule,
	wakeRule,
	gangRule,
	invariantRule,
	restartRule,
	capacityRule,
)

// theScheduler is what a violation blames if the bug is in no plugin.
const theScheduler = "scheduler"

// verdict returns the result of a rule, with the notes made since the last result. If the violation blames code that is not under
// test, verdict drops it, and the rest of the trace is not checked.
func (c *cluster) verdict(checks int, v *target.Violation) target.Result {
	if v != nil && !c.suite.mayBlame(v.Plugin) {
		c.journal.note("a trace hit a bug in " + v.Plugin + ", which is not under test, so the rest of the trace was not checked")
		v, c.spoiled = nil, true
	}
	result := target.Result{Checks: checks, Violation: v, Notes: c.journal.takeNotes()}
	if err := c.unservedRequest(); err != nil {
		result.Violation, result.Inconclusive = nil, err.Error()
		c.spoiled = true
	}
	return result
}

// ruleFunc is the form of a rule's function in this package. It returns the number of things that it examined.
type ruleFunc func(*cluster) (checks int, _ *target.Violation)

// afterStep converts a ruleFunc to a function for [target.Rule.AfterStep].
func afterStep(f ruleFunc) func(*cluster) target.Result {
	return func(c *cluster) target.Result {
		if c.spoiled {
			return target.Result{}
		}
		return c.verdict(f(c))
	}
}

// atEnd converts a ruleFunc to a function for [target.Rule.AtEnd]. It runs after [cluster.drain].
func atEnd(f ruleFunc) func(*cluster) target.Result {
	return afterStep(func(c *cluster) (int, *target.Violation) {
		if !c.drained {
			c.journal.note(reachedEndNote)
		}
		c.drain()
		return f(c)
	})
}
