package model

import (
	"maps"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// History describes a batch of concurrent steps that has run, for [Model.Explain].
type History struct {
	// Delay is how far the clock advanced before the steps ran. Timers that expire at that instant run concurrently with them.
	Delay time.Duration
	// Steps holds the steps of the batch, except its pop, which must already have been started with [Model.Apply].
	// Each step applied when the batch began, except for a fail step whose pod the batch itself popped.
	Steps []trace.Step
	// Popped holds the pods that the running pop returned during the batch, if any.
	Popped []Version
}

// Explain tries each order of the steps in h on a copy of m, and asks agrees whether the result matches the real queue. It returns
// a model that covers all matching orders, or nil if none matched. The bool is false if there were too many orders to try, or if
// one model cannot cover them all, as when a pod exists after only some of the orders.
func (m *Model) Explain(h History, agrees func(Reference) bool) (Reference, bool) {
	explained, exhaustive := m.explain(h, agrees)
	if explained == nil {
		return nil, exhaustive
	}
	return explained, exhaustive
}

func (m *Model) explain(h History, agrees func(Reference) bool) (explained *Model, exhaustive bool) {
	start := m.clone()
	start.tolerateTimers(h.Delay)
	start.contended = start.contended || len(h.Popped) > 0
	steps := slices.Clone(h.Steps)
	if len(h.Popped) > 0 {
		steps = append(steps, trace.Step{Op: trace.Pop})
	}
	tried, exhaustive := 0, true
	for order := range contract.Orders(steps) {
		if tried == contract.MaxOrders {
			return explained, false
		}
		tried++
		for _, candidate := range start.after(order, h.Popped) {
			switch {
			case !agrees(candidate):
			case explained == nil:
				explained = candidate
			case explained.canMerge(candidate):
				explained.merge(candidate)
			default:
				exhaustive = false
			}
		}
	}
	return explained, exhaustive
}

// after returns the models that one order of the steps may lead to. It does not change m.
func (m *Model) after(order []trace.Step, popped []Version) (models []*Model) {
	if inOrder := m.clone(); inOrder.follow(m, order, popped, false) {
		models = append(models, inOrder)
	}
	for i := range order {
		if overtakenUpdate(order[i:]) == nil {
			continue
		}
		if cacheAhead := m.clone(); cacheAhead.follow(m, order, popped, true) {
			models = append(models, cacheAhead)
		}
		break
	}
	return models
}

// overtakenUpdate returns a later update of the same pod if steps[0] is a fail or bind step, and otherwise nil.
func overtakenUpdate(steps []trace.Step) *trace.Step {
	first := steps[0]
	i := slices.IndexFunc(steps, func(s trace.Step) bool { return s.Op == trace.Update && s.Pod == first.Pod })
	if i < 0 || first.Op != trace.Fail && first.Op != trace.Bind {
		return nil
	}
	return &steps[i]
}

// follow applies the steps in order to m, a clone of start, and reports whether that order is possible.
// Timers may fire between steps.
// With cacheAhead, a failed pod is requeued in the version of a later update, as when the informer's cache is ahead of the queue.
func (m *Model) follow(start *Model, order []trace.Step, popped []Version, cacheAhead bool) bool {
	for i, step := range order {
		was, p, update := start.byName[step.Pod], m.byName[step.Pod], overtakenUpdate(order[i:])
		switch {
		case step.Op == trace.Pop:
			if m.Popped(popped) != nil {
				return false
			}
		case step.Op == trace.Fail && !m.Applies(step):
			return false // The real queue did run this failure, so it must come after the pop.
		case step.Op == trace.Activate && !m.Applies(step) && was != nil && was.group != "":
			m.activateFromOutside(m.groups.forest.rootOf(groupKey{name: was.group})) // The member was just deleted.
		case cacheAhead && p != nil && update != nil:
			p.object = m.versionAfter(*update)
			m.Apply(step)
			p.object = m.versionAfter(*update) // Apply may have replaced the version by writing the pod's status.
		case cacheAhead && p != nil && step.Op == trace.Update:
			p.object = m.cluster.objects[p.name] // Restore the old version, so that the update raises the right events.
			m.Apply(step)
		default:
			m.Apply(step)
		}
		m.tolerateTimers(0)
	}
	m.Advance(0)
	for name, o := range m.cluster.objects {
		if o.withdrawn {
			o.nominatedNodeName = "" // Nothing reads this any more, and orders that differ only here should merge.
			m.cluster.objects[name] = o
		}
	}
	return true
}

func (m *Model) versionAfter(update trace.Step) object {
	trial := m.clone()
	trial.Apply(update)
	return trial.cluster.objects[update.Pod]
}

func (m *Model) clone() *Model {
	c := *m
	c.cluster.objects = maps.Clone(m.cluster.objects)
	c.cluster.overQuota = maps.Clone(m.cluster.overQuota)
	c.cluster.backlog = slices.Clone(m.cluster.backlog)
	c.groups.forest = maps.Clone(m.groups.forest)
	c.groups.popped = slices.Clone(m.groups.popped)
	c.attempts = slices.Clone(m.attempts)
	c.coverage = coverage{reached: m.coverage.reached, off: m.coverage.off}
	c.pods, c.byName, c.spare = make([]*pod, 0, len(m.pods)), make(map[string]*pod, len(m.pods)), nil
	for _, p := range m.pods {
		twin := *p
		twin.states, twin.overlapping = slices.Clone(p.states), slices.Clone(p.overlapping)
		c.pods = append(c.pods, &twin)
		c.byName[p.name] = &twin
	}
	return &c
}

// canMerge reports whether two models differ only in the parts for which a model can keep several possibilities.
func (m *Model) canMerge(other *Model) bool {
	samePod := func(p, q *pod) bool {
		samePlace := p.place() == q.place() || inEntry(p.place()) && inEntry(q.place())
		return samePlace && p.object == q.object && p.nominatedTo == q.nominatedTo && p.assumedOn == q.assumedOn
	}
	sameAttempt := func(a, b attempt) bool { return a.name == b.name && a.uid == b.uid }
	return maps.EqualFunc(m.byName, other.byName, samePod) && slices.EqualFunc(m.attempts, other.attempts, sameAttempt) &&
		m.cluster.equal(&other.cluster) && maps.Equal(m.groups.forest, other.groups.forest) &&
		m.groups.open == other.groups.open && m.popper == other.popper
}

// merge adds to m the possible states of other, which is the result of another order of the same steps.
func (m *Model) merge(other *Model) {
	for _, p := range m.pods {
		for _, s := range other.byName[p.name].states {
			p.states.add(s)
		}
	}
	m.nextTimer = min(m.nextTimer, other.nextTimer)
	for i, a := range other.attempts {
		for _, node := range a.vacated {
			m.attempts[i].noteVacated(node)
		}
	}
	for _, s := range other.groups.popped {
		m.groups.popped.add(s)
	}
}
