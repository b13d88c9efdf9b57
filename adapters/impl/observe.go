package impl

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/queueconform/queueconform/impl"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var places = [...]trace.Place{
	impl.Active:        trace.Active,
	impl.Backoff:       trace.Backoff,
	impl.Unschedulable: trace.Unschedulable,
	impl.Gated:         trace.Gated,
	impl.Incomplete:    trace.Incomplete,
	impl.Pending:       trace.Pending,
	impl.InFlight:      trace.InFlight,
	impl.Assumed:       trace.Assumed,
	impl.Bound:         trace.Bound,
}

func onNode(s impl.Status) bool { return places[s.Place].OnNode() }

func (q queue) List() []target.Member {
	list := q.inner.List()
	members := make([]target.Member, len(list))
	for i, s := range list {
		members[i] = target.Member{Name: target.NameOf(s.Pod), Place: places[s.Place], Gate: s.Gate, Generation: s.Pod.Generation}
		if onNode(s) {
			members[i].Node = s.Node
		}
	}
	return members
}

func (q queue) InFlight() (names []string) {
	for _, pod := range q.inner.InFlight() {
		names = append(names, target.NameOf(pod))
	}
	return names
}

func (q queue) Nominees(node string) (names []string) {
	for _, s := range q.inner.OnNode(node) {
		if !onNode(s) {
			names = append(names, target.NameOf(s.Pod))
		}
	}
	return names
}

func (q queue) Pending() []target.Reading {
	readings := make([]target.Reading, impl.Pending)
	for pool := impl.Active; pool <= impl.Pending; pool++ {
		r := &readings[pool-impl.Active]
		r.Pool, r.Value = places[pool], float64(q.inner.Pending(pool))
	}
	return readings
}

func (q queue) Rejected(plugin string) float64 { return float64(q.inner.Rejected(plugin)) }
func (q queue) InFlightEvents() float64        { return float64(q.inner.InFlightEvents()) }

func (q queue) Incoming() (active, backoff, parked float64) {
	count := func(pool impl.Place) float64 { return float64(q.inner.Incoming(pool)) }
	return count(impl.Active), count(impl.Backoff), count(impl.Unschedulable)
}

func (q queue) Peek() {
	q.List()
	q.InFlight()
	scrape := make(chan prometheus.Metric)
	go func() {
		q.inner.Collect(scrape)
		close(scrape)
	}()
	for metric := range scrape {
		metric.Desc()
	}
}
