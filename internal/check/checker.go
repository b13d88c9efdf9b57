package check

import (
	"maps"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Checker checks one trace. Its methods take the outcome of each step, and return violations whose Trace is not yet set.
type Checker struct {
	pass pass
	can  capability.Set
	// places is where each pod was last seen. It is set only for a whole system.
	places []Value
	// stateRules and gauges hold only the rules that apply to this target and model.
	stateRules []*Rule
	gauges     []gaugeCheck
	tally      Tally
}

// gaugeCheck is a rule's check of the metrics or records of one queue.
type gaugeCheck struct {
	rule  *Rule
	check func(*pass)
}

// NewChecker returns a checker that compares a target with the model m, which is nil for a whole system.
// With detail, each violation also gets the diff or evidence that a report shows.
func NewChecker(m model.Reference, can capability.Set, detail bool) *Checker {
	c := &Checker{pass: pass{model: m, detail: detail, checks: make([]int, len(builtIn))}, can: can}
	c.pass.pools = poolCounts{&c.pass.gauges.Pools, func(pool trace.Place) []model.Rank { return c.pass.model.Counted(pool) }}
	c.stateRules = slices.DeleteFunc(slices.Clone(stateRules), func(rule *Rule) bool { return !c.applies(rule) })
	c.reset()
	return c
}

func (c *Checker) applies(rule *Rule) bool {
	return c.can.Has(rule.Needs) && c.modelSupports(rule)
}

// modelSupports reports whether a rule can be checked with this checker's model, or without a model for a whole system.
func (c *Checker) modelSupports(rule *Rule) bool {
	if c.pass.model == nil {
		return rule.anyTarget
	}
	return rule.invariant || c.pass.model.KnowsPolicy()
}

// reset forgets the last observation and the gauges' earlier readings, as is right for a new queue.
func (c *Checker) reset() {
	c.pass.after = &observation.Observation{}
	c.gauges = make([]gaugeCheck, 0, len(gaugeRules))
	for _, rule := range gaugeRules {
		if c.applies(rule) {
			c.gauges = append(c.gauges, gaugeCheck{rule, rule.newGaugeCheck()})
		}
	}
}

// Step checks a step that applied: first the reply to its call, and then the state that followed. It moves the model on.
func (c *Checker) Step(step trace.Step, outcome observation.Outcome) []Violation {
	c.tally.Steps++
	c.pass.step = step
	if outcome.Restarted {
		c.reset()
	}
	violations := c.checkReplies(outcome.Replies)
	if outcome.Replies[0].NoRoom { // For the model, a refused assume is a rejection by the fit plugin.
		step = trace.Step{Op: trace.Fail, Pod: step.Pod, Plugins: trace.FitPlugin.Set()}
	}
	c.pass.model.Apply(step)
	if len(violations) > 0 {
		return c.diverge(violations)
	}
	return c.AtRest(c.pass.step, outcome)
}

// AtRest checks the queue once it is at rest after a step: first any pop that has returned, then the pods, then the gauges.
func (c *Checker) AtRest(step trace.Step, outcome observation.Outcome) []Violation {
	p := &c.pass
	p.step = step
	if outcome.Pop != nil {
		p.model.Advance(outcome.Pop.At - p.model.Now())
		if violations := c.checkPop(outcome.Pop); len(violations) > 0 {
			return c.diverge(violations)
		}
	}
	if outcome.After == nil {
		return nil
	}
	p.model.Advance(outcome.Now - p.model.Now())
	p.before, p.after = p.after, outcome.After
	if violations := c.checkState(); len(violations) > 0 {
		return c.diverge(c.withDiffs(violations, c.podValues))
	}
	c.countMoves()
	return c.withDiffs(c.checkGauges(), c.gaugeValues)
}

func (c *Checker) checkReplies(replies []observation.Reply) []Violation {
	for _, reply := range replies {
		for _, rule := range callRules {
			rule.checkCall(c.pass.forRule(rule), reply)
		}
	}
	return c.pass.takeFirst()
}

// popResult is what a pop returned. mismatch is nil if the model accepts the result.
type popResult struct {
	versions []model.Version
	groups   []model.Group
	mismatch *model.Mismatch
}

func (c *Checker) checkPop(checkPop *observation.Pop) []Violation {
	if checkPop.Err != nil {
		return c.checkReplies([]observation.Reply{{Op: trace.Pop, Err: checkPop.Err}})
	}
	popped := popResult{checkPop.Versions, checkPop.Groups, c.pass.model.Popped(checkPop.Versions)}
	for _, rule := range popRules {
		if c.modelSupports(rule) && (rule != groupObjectRule || c.applies(rule)) {
			rule.checkPop(c.pass.forRule(rule), popped)
		}
	}
	return c.pass.takeFirst()
}

// checkState tells the model where the pods were observed, and returns the first violation about their places or nodes.
func (c *Checker) checkState() []Violation {
	p := &c.pass
	p.model.Observe(p.after)
	p.podsBefore, p.pods = p.pods, p.model.AppendPods(p.podsBefore[:0])
	if c.can.Has(capability.Listing) {
		if misplaced := p.firstMisplacement(); misplaced != nil {
			for _, rule := range podRules {
				rule.checkPod(p.forRule(rule), misplaced)
			}
			return c.causeOf(p.takeFirst())
		}
	}
	for _, rule := range c.stateRules {
		rule.checkState(p.forRule(rule))
	}
	return p.takeFirst()
}

// causeOf replaces a wrong wake-up after delayed writes with a wrong status.nominatedNodeName, if there is one. Clearing that field
// wakes other pods, so if a delayed write left the field wrong, the wrong wake-up is only a consequence.
func (c *Checker) causeOf(violations []Violation) []Violation {
	delayed := slices.Contains([]trace.Op{trace.CatchUp, trace.Relist, trace.Land}, c.pass.step.Op)
	if !delayed || len(violations) == 0 || RuleName(violations[0].ID) != wakeRule.Name || !c.applies(publishedRule) {
		return violations
	}
	publishedRule.checkState(c.pass.forRule(publishedRule))
	if cause := c.pass.takeFirst(); len(cause) > 0 {
		return cause
	}
	return violations
}

func (c *Checker) checkGauges() []Violation {
	if c.pass.after.HoldsDeleted {
		return nil
	}
	c.pass.gauges = c.pass.model.Gauges()
	for _, gauge := range c.gauges {
		gauge.check(c.pass.forRule(gauge.rule))
	}
	violations := c.pass.takeViolations()
	for i := range violations {
		violations[i].OnlyReading = true
	}
	return violations
}

func (c *Checker) countMoves() {
	if !c.can.Has(capability.Listing) {
		return
	}
	p := &c.pass
	p.forRule(onePlaceRule).countChecks(1)
	if slices.ContainsFunc(p.after.Listing, func(m target.Member) bool { return m.Place == trace.InFlight }) {
		p.forRule(inFlightRule).countChecks(1)
	}
	p.after.Listing.Moves(p.before.Listing, func(from, to trace.Place) { c.tally.Moves[from][to]++ })
}

// diverge ends the trace, because the model can no longer follow the target. It returns its argument.
func (c *Checker) diverge(violations []Violation) []Violation {
	c.pass.diverged = true
	return violations
}

// End checks how the trace ended: for crashes, leaks, data races, a pop that is still blocked and modified pods.
func (c *Checker) End(ending *observation.Ending) []Violation {
	for _, rule := range endRules {
		if c.applies(rule) {
			rule.checkEnd(c.pass.forRule(rule), ending)
		}
	}
	return c.pass.takeViolations()
}

// Model returns the model, so that the caller can ask which steps apply next. Only the checker may change its state.
func (c *Checker) Model() model.Reference { return c.pass.model }

// Listing returns what the target last listed.
func (c *Checker) Listing() observation.Listing { return c.pass.after.Listing }

// Diverged reports whether the target's state no longer matches the model, so that no later step can be checked.
func (c *Checker) Diverged() bool { return c.pass.diverged }

// StartDrain tells the checker that the drain has removed every obstacle, so that every remaining pod must be popped.
func (c *Checker) StartDrain() { c.pass.draining = true }

// NoteUnchecked records the reason why a part of the trace could not be checked.
func (c *Checker) NoteUnchecked(reason string) { c.tally.Unchecked = reason }

// CountConditions adds to the tally the situations that the model has met since the last call.
func (c *Checker) CountConditions() { c.pass.model.Count(&c.tally.Conditions) }

// Tally returns the coverage of the trace so far.
func (c *Checker) Tally() Tally {
	tally := c.tally
	tally.Traces, tally.Checked = 1, maps.Clone(tally.Checked)
	for i, n := range c.pass.checks {
		tally.addChecks(builtIn[i].Name, n)
	}
	return tally
}

// Expectations checks an expect line, and returns a violation for its first false claim. The trace can go on afterwards.
func (c *Checker) Expectations(step trace.Step, outcome observation.Outcome) []Violation {
	if outcome.After == nil {
		return nil
	}
	c.pass.after = outcome.After
	for _, claim := range step.Expectations {
		for _, rule := range expectRules {
			rule.checkExpect(c.pass.forRule(rule), claim)
		}
	}
	return c.pass.takeFirst()
}
