package check

import (
	"maps"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Checker follows one trace. Its methods take what came of each step, and return the violations, without their traces.
type Checker struct {
	pass Pass
	can  capability.Set
	// places is set for a whole system, and holds where its pods were last seen.
	places []Value
	// onState holds the rules about the state that apply.
	onState []*Rule
	gauges  map[*Rule]func(*Pass)
	tally   Tally
}

// NewChecker returns a checker that holds a target with some capabilities to a model.
// A whole system has no model. Detail asks for a diff with each violation.
func NewChecker(m model.Reference, can capability.Set, detail bool) *Checker {
	c := &Checker{pass: Pass{Model: m, Detail: detail, checks: make([]int, len(builtIn))}, can: can}
	c.pass.census = census{&c.pass.Gauges.Pools, func(pool trace.Place) []model.Rank { return c.pass.Model.Counted(pool) }}
	c.onState = slices.DeleteFunc(slices.Clone(onState), func(rule *Rule) bool { return !c.asks(rule) })
	c.forget()
	return c
}

func (c *Checker) asks(rule *Rule) bool {
	return c.can.Has(rule.Needs) && c.modelKnows(rule)
}

// modelKnows reports whether the model has what a rule compares the target with.
func (c *Checker) modelKnows(rule *Rule) bool {
	if c.pass.Model == nil {
		return rule.AnyTarget
	}
	return rule.Invariant || c.pass.Model.KnowsPolicy()
}

// forget starts afresh, for a new queue.
func (c *Checker) forget() {
	c.pass.After = &observation.Observation{}
	c.gauges = map[*Rule]func(*Pass){}
	for _, rule := range onGauge {
		if c.asks(rule) {
			c.gauges[rule] = rule.Gauge()
		}
	}
}

// Step judges a step that applied: the answer to its call, and then what followed.
func (c *Checker) Step(step trace.Step, outcome observation.Outcome) []Violation {
	c.tally.Steps++
	c.pass.Step = step
	if outcome.Restarted {
		c.forget()
	}
	objections := c.calls(outcome.Replies)
	if outcome.Replies[0].NoRoom { // An assume that finds no room is a rejection.
		step = trace.Step{Op: trace.Fail, Pod: step.Pod, Plugins: trace.FitPlugin.Set()}
	}
	c.pass.Model.Apply(step)
	if len(objections) > 0 {
		return c.diverge(objections)
	}
	return c.AtRest(c.pass.Step, outcome)
}

// AtRest judges the queue once it has come to rest after a step: a pop that returned, the pods, and the gauges.
func (c *Checker) AtRest(step trace.Step, outcome observation.Outcome) []Violation {
	p := &c.pass
	p.Step = step
	if outcome.Pop != nil {
		p.Model.Advance(outcome.Pop.At - p.Model.Now())
		if objections := c.pop(outcome.Pop); len(objections) > 0 {
			return c.diverge(objections)
		}
	}
	if outcome.After == nil {
		return nil
	}
	p.Model.Advance(outcome.Now - p.Model.Now())
	p.Before, p.After = p.After, outcome.After
	if objections := c.state(); len(objections) > 0 {
		return c.diverge(c.detailed(objections, c.podValues))
	}
	c.countMoves()
	return c.detailed(c.readGauges(), c.gaugeValues)
}

func (c *Checker) calls(replies []observation.Reply) []Violation {
	for _, reply := range replies {
		for _, rule := range onCall {
			rule.Call(c.pass.asking(rule), reply)
		}
	}
	return c.pass.first()
}

// Popped is what a pop returned, and why the model cannot accept that, if it cannot.
type Popped struct {
	Versions []model.Version
	Groups   []model.Group
	Mismatch *model.Mismatch
}

func (c *Checker) pop(pop *observation.Pop) []Violation {
	if pop.Err != nil {
		return c.calls([]observation.Reply{{Op: trace.Pop, Err: pop.Err}})
	}
	popped := Popped{pop.Versions, pop.Groups, c.pass.Model.Popped(pop.Versions)}
	for _, rule := range onPop {
		if c.modelKnows(rule) && (rule != GroupObject || c.asks(rule)) {
			rule.Pop(c.pass.asking(rule), popped)
		}
	}
	return c.pass.first()
}

// state narrows the model by the last observation, and returns the first thing in it that the model cannot accept.
func (c *Checker) state() []Violation {
	p := &c.pass
	p.Model.Observe(p.After)
	p.podsBefore, p.Pods = p.Pods, p.Model.AppendPods(p.podsBefore[:0])
	if c.can.Has(capability.Listing) {
		if sighting := p.narrowByListing(); sighting != nil {
			for _, rule := range onPod {
				rule.Pod(p.asking(rule), sighting)
			}
			return p.first()
		}
	}
	for _, rule := range c.onState {
		rule.State(p.asking(rule))
	}
	return p.first()
}

func (c *Checker) readGauges() []Violation {
	c.pass.Gauges = c.pass.Model.Gauges()
	for _, rule := range onGauge {
		if read := c.gauges[rule]; read != nil {
			read(c.pass.asking(rule))
		}
	}
	objections := c.pass.objections()
	for i := range objections {
		objections[i].OnlyReading = true
	}
	return objections
}

func (c *Checker) countMoves() {
	if !c.can.Has(capability.Listing) {
		return
	}
	p := &c.pass
	p.asking(OnePlace).Checked(1)
	p.asking(InFlight).Checked(min(len(p.Model.Attempts()), 1))
	p.After.Listing.Moves(p.Before.Listing, func(from, to trace.Place) { c.tally.Moves[from][to]++ })
}

// diverge notes that the model can follow the target no further.
func (c *Checker) diverge(objections []Violation) []Violation {
	c.pass.Diverged = true
	return objections
}

// End judges how the trace ended.
func (c *Checker) End(ending *observation.Ending) []Violation {
	for _, rule := range onEnd {
		if c.asks(rule) {
			rule.End(c.pass.asking(rule), ending)
		}
	}
	return c.pass.objections()
}

// Model returns the model, which says what applies next. Only the judge may move it.
func (c *Checker) Model() model.Reference { return c.pass.Model }

// Listing returns what the target last listed.
func (c *Checker) Listing() observation.Listing { return c.pass.After.Listing }

// Diverged reports whether the model and the target have parted ways, so that no later step could be judged.
func (c *Checker) Diverged() bool { return c.pass.Diverged }

// StartDrain says that from now on every pod must be poppable.
func (c *Checker) StartDrain() { c.pass.Draining = true }

// NoteUnchecked notes that a part of the trace could not be judged.
func (c *Checker) NoteUnchecked(reason string) { c.tally.Unchecked = reason }

// CountConditions tallies the conditions that have arisen since it was last called.
func (c *Checker) CountConditions() { c.pass.Model.Count(&c.tally.Conditions) }

// Tally returns what the trace has reached.
func (c *Checker) Tally() Tally {
	tally := c.tally
	tally.Traces, tally.Checked = 1, maps.Clone(tally.Checked)
	for i, n := range c.pass.checks {
		tally.AddChecks(builtIn[i].Name, n)
	}
	return tally
}
