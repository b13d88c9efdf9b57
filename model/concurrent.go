package model

import (
	"maps"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// History is what became of some steps that ran at once.
type History struct {
	// Delay is how far the clock moved before they ran. Timers that fall due
	// at that instant run at once with them.
	Delay time.Duration
	// Steps all applied before any of them ran, but for a failure of what was
	// popped. A pop is not among them: it has been started with [Model.Apply].
	Steps []trace.Step
	// Popped is what that pop returned meanwhile, if anything.
	Popped []Version
}

// Explain looks for orders of a history's steps after which agrees accepts the
// model. It returns a model that covers every such order, or nil if it found
// none. It is not exhaustive if it could not try them all, or if no one model
// can cover them, as when a pod is gone after some. It leaves m as it was.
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
			case explained.sameFacts(candidate):
				explained.merge(candidate)
			default:
				exhaustive = false
			}
		}
	}
	return explained, exhaustive
}

// after returns the models that an order of steps may lead to.
func (m *Model) after(order []trace.Step, popped []Version) (models []*Model) {
	if plain := m.clone(); plain.follow(m, order, popped, false) {
		models = append(models, plain)
	}
	for i := range order {
		if overtakenUpdate(order[i:]) == nil {
			continue
		}
		if ahead := m.clone(); ahead.follow(m, order, popped, true) {
			models = append(models, ahead)
		}
		break
	}
	return models
}

// overtakenUpdate returns the later update of the pod that the first of some steps hands back, or nil.
func overtakenUpdate(steps []trace.Step) *trace.Step {
	first := steps[0]
	i := slices.IndexFunc(steps, func(s trace.Step) bool { return s.Op == trace.Update && s.Pod == first.Pod })
	if i < 0 || first.Op != trace.Fail && first.Op != trace.Bind {
		return nil
	}
	return &steps[i]
}

// follow takes steps in order on a clone of start, with timers firing between any two. A caller hands
// a pod back as its informer's cache has it, which may be ahead of what the queue has been told.
func (m *Model) follow(start *Model, order []trace.Step, popped []Version, ahead bool) bool {
	for i, step := range order {
		was, p, update := start.byName[step.Pod], m.byName[step.Pod], overtakenUpdate(order[i:])
		switch {
		case step.Op == trace.Pop:
			if m.Popped(popped) != nil {
				return false
			}
		case step.Op == trace.Fail && !m.Applies(step):
			return false // It was made, and so came after the pop.
		case step.Op == trace.Activate && !m.Applies(step) && was != nil && was.group != "":
			m.activateFromOutside(m.groups.forest.rootOf(groupKey{name: was.group})) // The member has just been deleted.
		case ahead && p != nil && update != nil:
			p.object = m.versionAfter(*update)
			m.Apply(step)
			p.object = m.versionAfter(*update) // The failure may have published a node, to the older version.
		case ahead && p != nil && step.Op == trace.Update:
			p.object = m.cluster.objects[p.name] // The update's events are those of the change from this.
			m.Apply(step)
		default:
			m.Apply(step)
		}
		m.tolerateTimers(0)
	}
	m.Advance(0)
	for name, o := range m.cluster.objects {
		if o.withdrawn {
			o.published = "" // Orders may differ in it, and nothing reads it any more.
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
	c.watcher = watcher{reached: m.watcher.reached, off: m.watcher.off}
	c.pods, c.byName, c.spare = make([]*pod, 0, len(m.pods)), make(map[string]*pod, len(m.pods)), nil
	for _, p := range m.pods {
		twin := *p
		twin.states, twin.overheard = slices.Clone(p.states), slices.Clone(p.overheard)
		c.pods = append(c.pods, &twin)
		c.byName[p.name] = &twin
	}
	return &c
}

// sameFacts reports whether two models agree on all that a model is never in doubt about.
func (m *Model) sameFacts(other *Model) bool {
	samePod := func(p, q *pod) bool {
		samePlace := p.place() == q.place() || inEntry(p.place()) && inEntry(q.place())
		return samePlace && p.object == q.object && p.nominatedTo == q.nominatedTo && p.assumedOn == q.assumedOn
	}
	sameAttempt := func(a, b attempt) bool { return a.name == b.name && a.uid == b.uid }
	return maps.EqualFunc(m.byName, other.byName, samePod) && slices.EqualFunc(m.attempts, other.attempts, sameAttempt) &&
		m.cluster.equal(&other.cluster) && maps.Equal(m.groups.forest, other.groups.forest) &&
		m.groups.open == other.groups.open && m.popper == other.popper
}

// merge adds the states that another order of the same steps led to.
func (m *Model) merge(other *Model) {
	for _, p := range m.pods {
		for _, s := range other.byName[p.name].states {
			p.states.add(s)
		}
	}
	m.alarm = min(m.alarm, other.alarm)
	for i, a := range other.attempts {
		for _, node := range a.vacated {
			m.attempts[i].noteVacated(node)
		}
	}
	for _, s := range other.groups.popped {
		m.groups.popped.add(s)
	}
}
