package check

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// orderSearch is the result of searching for an order of a batch's steps that explains what the target shows.
type orderSearch struct {
	// found is true if some order of the steps leads to the state that the target shows.
	found bool
	// crossed is true if one step wrote a pod while another step handed that pod back.
	crossed bool
	stale   []observation.Stale
	// violations holds the violation of each order that was tried or, if found is true, the violations of the gauge rules.
	violations []Violation
}

// Batch checks the outcome of a batch. leader is its first step, steps are the steps that applied, and delay passed before them.
func (c *Checker) Batch(leader trace.Step, steps []trace.Step, delay time.Duration, outcome observation.Outcome) []Violation {
	p := &c.pass
	p.step = leader
	c.tally.Steps += len(steps)
	history := model.History{Delay: delay}
	for _, step := range steps {
		switch step.Op {
		case trace.Pop:
			p.model.Apply(step)
		case trace.Close: // A queue may accept or drop calls after Close. A dropped call looks like a call that came after the pop.
		default:
			history.Steps = append(history.Steps, step)
		}
	}
	replies := outcome.Replies
	if pop := outcome.Pop; pop != nil {
		history.Popped = pop.Versions
		replies = append(replies, observation.Reply{Op: trace.Pop, Err: pop.Err})
		if len(pop.Versions) == 0 {
			p.model.Popped(nil)
		}
	}
	if outcome.Retried != nil && !mayLosePod(p.model, history) {
		replies = append(replies, observation.Reply{Op: trace.Pop, Err: outcome.Retried})
	}
	if violations := c.checkReplies(replies); len(violations) > 0 {
		return c.diverge(violations)
	}
	if outcome.After == nil {
		return c.explainPop(history)
	}
	p.before, p.after = p.after, outcome.After
	return c.explain(history, outcome.Stale)
}

// explainPop checks a batch that closed the queue. A closed queue cannot be observed, so only the pop's result is checked.
func (c *Checker) explainPop(history model.History) []Violation {
	// Close may end the open attempts, and the queue then treats their pods as new. So popping such a pod again is accepted.
	wasInFlight := func(v model.Version) bool { return slices.Contains(c.pass.model.Attempts(), v.Name) }
	if len(history.Popped) == 0 || slices.ContainsFunc(history.Popped, wasInFlight) {
		return nil
	}
	explained, exhaustive := c.pass.model.Explain(history, func(model.Reference) bool { return true })
	return c.checkBatch(orderSearch{found: explained != nil || !exhaustive})
}

// explain looks for an order of a batch's steps that leads to the observed state, and moves the model to that state.
func (c *Checker) explain(history model.History, stale []observation.Stale) []Violation {
	p, start := &c.pass, c.pass.model
	e := orderSearch{crossed: ops.WritesRequeuedPod(history.Steps), stale: stale}
	// after[i] is the model after the order that caused e.violations[i].
	var after []model.Reference
	explained, exhaustive := start.Explain(history, func(m model.Reference) bool {
		p.model = m
		violations := c.checkState()
		if len(violations) > 0 {
			e.violations, after = append(e.violations, violations...), append(after, m)
		}
		return len(violations) == 0
	})
	p.model = start
	switch {
	case !exhaustive:
		// An order that was not tried might explain this batch or a later step, so the trace ends without a violation.
		c.NoteUnchecked("some concurrent steps had too many orders to check")
		return c.diverge(nil)
	case explained != nil:
		p.model = explained
		c.countMoves()
		e.found, e.violations = true, c.withDiffs(c.checkGauges(), c.gaugeValues)
	case len(after) > 0:
		// Keep the model of the closest order, so that the report shows it.
		closest, _ := e.mostInformative()
		p.model = after[closest]
	}
	return c.checkBatch(e)
}

func (c *Checker) checkBatch(e orderSearch) []Violation {
	p := &c.pass
	for _, rule := range batchRules {
		rule.checkBatch(p.forRule(rule), e)
	}
	if violations := p.takeFirst(); len(violations) > 0 {
		return c.diverge(violations)
	}
	return nil
}

// mayLosePod reports whether, in some order of a batch, a timer or a step removes a pod from active or backoff.
// Only then may a concurrent pop return an error, because the pod that it was about to take can disappear.
func mayLosePod(m model.Reference, h model.History) bool {
	delayed := modelAfter(m, model.History{Delay: h.Delay})
	return len(h.Steps) > contract.MaxBatchSteps || lostPod(m, delayed) || someOrderLosesPod(delayed, h.Steps)
}

func someOrderLosesPod(m model.Reference, steps []trace.Step) bool {
	for i := range steps {
		next := modelAfter(m, model.History{Steps: steps[i : i+1]})
		if lostPod(m, next) || someOrderLosesPod(next, slices.Concat(steps[:i], steps[i+1:])) {
			return true
		}
	}
	return false
}

func modelAfter(m model.Reference, h model.History) model.Reference {
	next, _ := m.Explain(h, func(model.Reference) bool { return true })
	return next
}

func lostPod(before, after model.Reference) bool {
	for _, pod := range before.AppendPods(nil) {
		now := after.Pod(pod.Name)
		for _, pool := range []trace.Place{trace.Active, trace.Backoff} {
			if pod.Places.Has(pool) && now.Places != 1<<pool {
				return true
			}
		}
	}
	return false
}
