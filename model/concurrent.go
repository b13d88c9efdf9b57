package model

import (
	"maps"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/orders"
	"github.com/queueconform/queueconform/trace"
)

// maxOrders bounds the orders that [Model.Explain] tries: all those of six steps.
const maxOrders = 720

// History is what became of some steps that ran at once.
//
// Deprecated: It serves the suite alone.
type History struct {
	// Delay is how far the clock moved before they ran. Timers that fall due
	// at that instant run at once with them.
	Delay time.Duration
	// Steps all applied before any of them ran. A pop is not among them: it
	// has been started with [Model.Apply].
	Steps []trace.Step
	// Popped is what that pop returned meanwhile, if anything.
	Popped []Version
}

// Explain looks for orders of a history's steps after which agrees accepts the
// model. It returns a model that covers every such order, or nil if it found
// none. It is not exhaustive if it could not try them all, or if no one model
// can cover them, as when a pod is gone after some. It leaves m as it was.
//
// Deprecated: It serves the suite alone.
func (m *Model) Explain(h History, agrees func(*Model) bool) (explained *Model, exhaustive bool) {
	start := m.clone()
	start.tolerateTimers(h.Delay)
	start.contended = start.contended || len(h.Popped) > 0
	steps := slices.Clone(h.Steps)
	if len(h.Popped) > 0 {
		steps = append(steps, trace.Step{Op: trace.Pop})
	}
	tried, exhaustive := 0, true
	for order := range orders.Of(steps) {
		if tried == maxOrders {
			return explained, false
		}
		tried++
		switch candidate := start.clone(); {
		case !candidate.follow(order, h.Popped) || !agrees(candidate):
		case explained == nil:
			explained = candidate
		case explained.sameFacts(candidate):
			explained.merge(candidate)
		default:
			exhaustive = false
		}
	}
	return explained, exhaustive
}

// follow takes steps in order, with timers firing between any two.
func (m *Model) follow(order []trace.Step, popped []Version) bool {
	for _, step := range order {
		if step.Op != trace.Pop {
			m.Apply(step)
		} else if m.Popped(popped) != nil {
			return false
		}
		m.tolerateTimers(0)
	}
	m.Advance(0)
	return true
}

func (m *Model) clone() *Model {
	c := *m
	c.cluster.objects = maps.Clone(m.cluster.objects)
	c.cluster.overQuota = maps.Clone(m.cluster.overQuota)
	c.cluster.backlog = slices.Clone(m.cluster.backlog)
	c.groups.priority = maps.Clone(m.groups.priority)
	c.groups.popped = slices.Clone(m.groups.popped)
	c.attempts = slices.Clone(m.attempts)
	c.watcher = watcher{reached: m.watcher.reached}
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
		m.cluster.equal(&other.cluster) && maps.Equal(m.groups.priority, other.groups.priority) &&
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
