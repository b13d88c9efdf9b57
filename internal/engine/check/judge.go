package check

import (
	"slices"

	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Judge follows one trace. Its methods take what came of each step, and return the violations, without their traces.
type Judge struct {
	pass Pass
	can  profile.Capability
	// invariants leaves out the rules that are none.
	invariants bool
	// onState holds the rules about the state that apply.
	onState []*Rule
	gauges  map[*Rule]func(*Pass)
	tally   finding.Tally
}

// NewJudge returns a judge that holds a target with some capabilities to a model. Detail asks for a diff with each violation.
func NewJudge(m reference.Model, can profile.Capability, detail bool) *Judge {
	j := &Judge{pass: Pass{Model: m, Detail: detail, checks: make([]int, len(all))}, can: can}
	j.invariants = j.pass.ledger() != nil
	j.pass.census = census{&j.pass.Gauges.Pending, func(pool trace.Place) []model.Rank { return j.pass.Model.Counted(pool) }}
	j.onState = slices.DeleteFunc(slices.Clone(onState), func(rule *Rule) bool { return !j.asks(rule) })
	j.forget()
	return j
}

func (j *Judge) asks(rule *Rule) bool {
	return j.can.Has(rule.Needs) && rule.Concerns(j.can) && (rule.Invariant || !j.invariants)
}

// forget starts afresh, for a new queue.
func (j *Judge) forget() {
	j.pass.After = &observation.Observation{}
	j.gauges = map[*Rule]func(*Pass){}
	for _, rule := range onGauge {
		if j.asks(rule) {
			j.gauges[rule] = rule.Gauge()
		}
	}
}

// Step judges a step that applied: the answer to its call, and then what followed.
func (j *Judge) Step(step trace.Step, outcome observation.Outcome) []finding.Violation {
	j.tally.Steps++
	j.pass.Step = step
	if outcome.Restarted {
		j.forget()
	}
	objections := j.calls(outcome.Replies)
	if outcome.Replies[0].NoRoom { // An assume that finds no room is a rejection.
		step = trace.Step{Op: trace.Fail, Pod: step.Pod, Plugins: trace.FitPlugin.Set()}
	}
	j.pass.Model.Apply(step)
	if len(objections) > 0 {
		return j.part(objections)
	}
	return j.AtRest(j.pass.Step, outcome)
}

// AtRest judges the queue once it has come to rest after a step: a pop that returned, the pods, and the gauges.
func (j *Judge) AtRest(step trace.Step, outcome observation.Outcome) []finding.Violation {
	p := &j.pass
	p.Step = step
	if outcome.Pop != nil {
		p.Model.Advance(outcome.Pop.At - p.Model.Now())
		if objections := j.pop(outcome.Pop); len(objections) > 0 {
			return j.part(objections)
		}
	}
	if outcome.After == nil {
		return nil
	}
	p.Model.Advance(outcome.Now - p.Model.Now())
	p.Before, p.After = p.After, outcome.After
	if audit := p.After.Audit; audit != nil {
		for _, note := range audit.Notes {
			j.tally.Note(note, 1)
		}
		if audit.Inconclusive != "" {
			j.FallShort(audit.Inconclusive)
		}
	}
	if objections := j.state(); len(objections) > 0 {
		return j.part(j.detailed(objections, j.podValues))
	}
	j.countMoves()
	return j.detailed(j.readGauges(), j.gaugeValues)
}

func (j *Judge) calls(replies []observation.Reply) []finding.Violation {
	for _, reply := range replies {
		for _, rule := range onCall {
			rule.Call(j.pass.asking(rule), reply)
		}
	}
	return j.pass.first()
}

// Popped is what a pop returned, and why the model cannot accept that, if it cannot.
type Popped struct {
	Versions  []model.Version
	Groups    []model.Group
	Objection *model.Objection
}

func (j *Judge) pop(pop *observation.Pop) []finding.Violation {
	if pop.Err != nil {
		return j.calls([]observation.Reply{{Op: trace.Pop, Err: pop.Err}})
	}
	popped := Popped{pop.Versions, pop.Groups, j.pass.Model.Popped(pop.Versions)}
	for _, rule := range onPop {
		if (rule.Invariant || !j.invariants) && (rule != GroupObject || j.asks(rule)) {
			rule.Pop(j.pass.asking(rule), popped)
		}
	}
	return j.pass.first()
}

// state narrows the model by the last observation, and returns the first thing in it that the model cannot accept.
func (j *Judge) state() []finding.Violation {
	p := &j.pass
	if j.invariants {
		p.ledger().Read(p.After)
	}
	p.podsBefore, p.Pods = p.Pods, p.Model.Pods(p.podsBefore[:0])
	if j.can.Has(profile.Listing) {
		if sighting := p.narrowByListing(); sighting != nil {
			for _, rule := range onPod {
				rule.Pod(p.asking(rule), sighting)
			}
			return p.first()
		}
	}
	for _, rule := range j.onState {
		rule.State(p.asking(rule))
	}
	return p.first()
}

func (j *Judge) readGauges() []finding.Violation {
	j.pass.Gauges = j.pass.Model.Gauges()
	for _, rule := range onGauge {
		if read := j.gauges[rule]; read != nil {
			read(j.pass.asking(rule))
		}
	}
	objections := j.pass.objections()
	for i := range objections {
		objections[i].Misread = true
	}
	return objections
}

func (j *Judge) countMoves() {
	if !j.can.Has(profile.Listing) {
		return
	}
	p := &j.pass
	p.asking(OnePlace).Checked(1)
	p.asking(InFlight).Checked(min(len(p.Model.Attempts()), 1))
	p.After.Listing.Moves(p.Before.Listing, func(from, to trace.Place) { j.tally.Moves[from][to]++ })
}

// part notes that the model can follow the target no further.
func (j *Judge) part(objections []finding.Violation) []finding.Violation {
	j.pass.Parted = true
	return objections
}

// End judges how the trace ended.
func (j *Judge) End(ending *observation.Ending) []finding.Violation {
	for _, rule := range onEnd {
		if j.asks(rule) {
			rule.End(j.pass.asking(rule), ending)
		}
	}
	return j.pass.objections()
}

// Model returns the model, which says what applies next. Only the judge may move it.
func (j *Judge) Model() reference.Model { return j.pass.Model }

// Listing returns what the target last listed.
func (j *Judge) Listing() observation.Listing { return j.pass.After.Listing }

// Parted reports whether the model and the target have parted ways, so that no later step could be judged.
func (j *Judge) Parted() bool { return j.pass.Parted }

// StartDrain says that from now on every pod must be poppable.
func (j *Judge) StartDrain() { j.pass.Draining = true }

// FallShort notes that a part of the trace could not be judged.
func (j *Judge) FallShort(reason string) { j.tally.Shortfall = reason }

// CountConditions tallies the conditions that have arisen since it was last called.
func (j *Judge) CountConditions() { j.pass.Model.Count(&j.tally.Conditions) }

// Tally returns what the trace has reached.
func (j *Judge) Tally() finding.Tally {
	tally := j.tally
	tally.Traces, tally.Checked = 1, make(map[string]int, len(all)/2)
	for i, n := range j.pass.checks {
		if n > 0 {
			tally.Checked[all[i].Name] = n
		}
	}
	return tally
}
