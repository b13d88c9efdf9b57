package check

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Explanation is what came of trying every order of some steps that ran at once.
type Explanation struct {
	// Found says that some order leads to what the target shows.
	Found bool
	// Crossed says that one of the steps wrote a pod that another handed back.
	Crossed bool
	Stale   []observation.Stale
	// Objections holds what the other rules have against each order or, if one was found, against the gauges.
	Objections []finding.Violation
}

// Batch judges the steps of a batch that applied, which ran at once after a delay. The first step of the batch leads it.
func (j *Judge) Batch(leader trace.Step, steps []trace.Step, delay time.Duration, outcome observation.Outcome) []finding.Violation {
	p := &j.pass
	p.Step = leader
	j.tally.Steps += len(steps)
	history := model.History{Delay: delay}
	for _, step := range steps {
		switch step.Op {
		case trace.Pop:
			p.Model.Apply(step)
		case trace.Close: // A queue may go on taking calls after it. One that it drops is as if it came after the pop.
		default:
			history.Steps = append(history.Steps, step)
		}
	}
	replies := outcome.Replies
	if pop := outcome.Pop; pop != nil {
		history.Popped = pop.Versions
		replies = append(replies, observation.Reply{Op: trace.Pop, Err: pop.Err})
		if len(pop.Versions) == 0 {
			p.Model.Popped(nil)
		}
	}
	if outcome.Retried != nil && !mayLosePod(p.Model, history) {
		replies = append(replies, observation.Reply{Op: trace.Pop, Err: outcome.Retried})
	}
	if objections := j.calls(replies); len(objections) > 0 {
		return j.part(objections)
	}
	if outcome.After == nil {
		return j.explainPop(history)
	}
	p.Before, p.After = p.After, outcome.After
	return j.explain(history, outcome.Stale)
}

// explainPop judges steps among which the queue was closed. A closed queue need not answer, so only what a pop took from it is known.
func (j *Judge) explainPop(history model.History) []finding.Violation {
	// Closing may end the open attempts, after which a queue takes their pods for new ones.
	wasInFlight := func(v model.Version) bool { return slices.Contains(j.pass.Model.Attempts(), v.Name) }
	if len(history.Popped) == 0 || slices.ContainsFunc(history.Popped, wasInFlight) {
		return nil
	}
	explained, exhaustive := j.pass.Model.Explain(history, func(reference.Model) bool { return true })
	return j.conclude(Explanation{Found: explained != nil || !exhaustive})
}

// explain looks for an order of the steps that leads to what the target shows, and goes on from there.
func (j *Judge) explain(history model.History, stale []observation.Stale) []finding.Violation {
	p, start := &j.pass, j.pass.Model
	e := Explanation{Crossed: kinds.Crossed(history.Steps), Stale: stale}
	// after holds the model after each order that was objected to.
	var after []reference.Model
	explained, exhaustive := start.Explain(history, func(m reference.Model) bool {
		p.Model = m
		objections := j.state()
		if len(objections) > 0 {
			e.Objections, after = append(e.Objections, objections...), append(after, m)
		}
		return len(objections) == 0
	})
	p.Model = start
	switch {
	case !exhaustive:
		// Orders that were not tried could explain this step, or the next.
		j.FallShort("some concurrent steps had too many orders to check")
		return j.part(nil)
	case explained != nil:
		p.Model = explained
		j.countMoves()
		e.Found, e.Objections = true, j.detailed(j.readGauges(), j.gaugeValues)
	case len(after) > 0:
		// The frame then shows the order that came closest.
		closest, _ := e.mostTelling()
		p.Model = after[closest]
	}
	return j.conclude(e)
}

func (j *Judge) conclude(e Explanation) []finding.Violation {
	p := &j.pass
	for _, rule := range onBatch {
		rule.Batch(p.asking(rule), e)
	}
	if objections := p.first(); len(objections) > 0 {
		return j.part(objections)
	}
	return nil
}
