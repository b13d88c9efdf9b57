package kueuetest

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// settleRule looks for a panic, and for evictions or writes that never end.
// The symptom in a finding's id is panic.FUNCTION, evictions.REASON or writes.KIND.
var settleRule = target.Rule[*cluster]{
	RuleInfo:  objects.SettleRule,
	AfterStep: afterStep((*cluster).checkSettled),
	AtEnd: afterStep(func(c *cluster) target.Result {
		c.drain()
		return c.checkSettled()
	}),
}

// drain ends every lag and fault. It is called after the last step, before any other rule.
func (c *cluster) drain() {
	c.faults.Disarm()
	c.idle = false
	if c.drained = c.holding(); c.drained {
		c.catchUp()
		c.cause = objects.CatchUp
		c.settle()
	}
}

// ifDrained calls an AfterStep function again at the end of a trace, if the drain had a lag to end.
func ifDrained(f ruleFunc) ruleFunc {
	return func(c *cluster) target.Result {
		if !c.drained {
			return target.Result{}
		}
		return f(c)
	}
}

func (c *cluster) checkSettled() target.Result {
	result := target.Result{Checks: 1}
	if p := firstPanic.Load(); p != nil {
		result.Violation = p.violation()
	} else if c.journal.gaveUp() && !c.holding() { // Kueue may retry for as long as it cannot see its own writes.
		c.journal.locked(func() { result.Violation = c.journal.endless() })
	}
	return result
}

func (p *kueuePanic) violation() *target.Violation {
	v := &target.Violation{Symptom: []string{"panic"}, About: "Kueue", Want: "running", Got: "a panic: " + p.value}
	for i, frame := range p.stack[:min(len(p.stack), 6)] {
		function := strings.NewReplacer("(*", "", ")", "", "[...]", "").Replace(path.Base(frame.Function))
		if i == 0 {
			v.Symptom = append(v.Symptom, strings.Split(function, ".")...)
		}
		v.Details += fmt.Sprintf("  in %s (%s:%d)\n", function, path.Base(frame.File), frame.Line)
	}
	return v
}

func (a activity) endless() *target.Violation {
	v := &target.Violation{About: "Kueue", Want: "at rest"}
	if a.loop == nil {
		kind := apiserver.KindOf(a.lastWrite)
		v.Symptom, v.Got = []string{"writes", kind}, fmt.Sprintf("writes that never end, the last to the %s %s", kind, a.lastWrite.GetName())
		return v
	}
	var reasons []string
	for _, d := range a.loop {
		if d.reason != "" {
			reasons = append(reasons, d.reason)
		}
	}
	slices.Sort(reasons)
	v.Symptom, v.Got = append([]string{"evictions"}, slices.Compact(reasons)...), "evictions that never end"
	v.Details = "One round of the loop:\n" + describeDecisions(a.loop)
	return v
}
