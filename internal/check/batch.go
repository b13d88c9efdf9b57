package check

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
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
	// Violations holds what the other rules have against each order or, if one was found, against the gauges.
	Violations []Violation
}

// Batch judges the steps of a batch that applied, which ran at once after a delay. The first step of the batch leads it.
func (c *Checker) Batch(leader trace.Step, steps []trace.Step, delay time.Duration, outcome observation.Outcome) []Violation {
	p := &c.pass
	p.Step = leader
	c.tally.Steps += len(steps)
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
	if objections := c.calls(replies); len(objections) > 0 {
		return c.diverge(objections)
	}
	if outcome.After == nil {
		return c.explainPop(history)
	}
	p.Before, p.After = p.After, outcome.After
	return c.explain(history, outcome.Stale)
}

// explainPop judges steps among which the queue was closed. A closed queue need not answer, so only what a pop took from it is known.
func (c *Checker) explainPop(history model.History) []Violation {
	// Closing may end the open attempts, after which a queue takes their pods for new ones.
	wasInFlight := func(v model.Version) bool { return slices.Contains(c.pass.Model.Attempts(), v.Name) }
	if len(history.Popped) == 0 || slices.ContainsFunc(history.Popped, wasInFlight) {
		return nil
	}
	explained, exhaustive := c.pass.Model.Explain(history, func(model.Reference) bool { return true })
	return c.conclude(Explanation{Found: explained != nil || !exhaustive})
}

// explain looks for an order of the steps that leads to what the target shows, and goes on from there.
func (c *Checker) explain(history model.History, stale []observation.Stale) []Violation {
	p, start := &c.pass, c.pass.Model
	e := Explanation{Crossed: ops.Crossed(history.Steps), Stale: stale}
	// after holds the model after each order that was objected to.
	var after []model.Reference
	explained, exhaustive := start.Explain(history, func(m model.Reference) bool {
		p.Model = m
		objections := c.state()
		if len(objections) > 0 {
			e.Violations, after = append(e.Violations, objections...), append(after, m)
		}
		return len(objections) == 0
	})
	p.Model = start
	switch {
	case !exhaustive:
		// Orders that were not tried could explain this step, or the next.
		c.NoteUnchecked("some concurrent steps had too many orders to check")
		return c.diverge(nil)
	case explained != nil:
		p.Model = explained
		c.countMoves()
		e.Found, e.Violations = true, c.detailed(c.readGauges(), c.gaugeValues)
	case len(after) > 0:
		// The frame then shows the order that came closest.
		closest, _ := e.mostTelling()
		p.Model = after[closest]
	}
	return c.conclude(e)
}

func (c *Checker) conclude(e Explanation) []Violation {
	p := &c.pass
	for _, rule := range onBatch {
		rule.Batch(p.asking(rule), e)
	}
	if objections := p.first(); len(objections) > 0 {
		return c.diverge(objections)
	}
	return nil
}
