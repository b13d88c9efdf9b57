package kube

import (
	basemetrics "k8s.io/component-base/metrics"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// groupAdapter adds pod groups to the adapter, for Kubernetes 1.37 and later.
type groupAdapter struct {
	*adapter
	target.EntryGauge
}

func (a groupAdapter) AddGroup(name string, priority int32) error {
	return a.AddNested(target.Group{Name: name, Priority: priority})
}

func (a groupAdapter) DeleteGroup(name string) error { return a.DeleteNested(target.Group{Name: name}) }

func (a groupAdapter) AddNested(g target.Group) error {
	a.minor.Groups.Add(a.queue, g)
	return nil
}

func (a groupAdapter) UpdateGroup(g target.Group) error {
	a.minor.Groups.Update(a.queue, g)
	return nil
}

func (a groupAdapter) DeleteNested(g target.Group) error {
	a.minor.Groups.Delete(a.queue, g)
	return nil
}

var groupCodes = [...]fwk.Code{trace.Succeeded: fwk.Success, trace.Rejected: fwk.Unschedulable, trace.Errored: fwk.Error}

func (a groupAdapter) Pop() (*target.Attempt, error) {
	popped, err := a.queue.Pop(a.queue.Logger)
	if pod, isPod := any(popped).(*framework.QueuedPodInfo); isPod {
		return a.attempt(pod), err
	}
	group := a.minor.Groups.Describe(a.queue, popped)
	if group == nil {
		return nil, err
	}
	attempt := &target.Attempt{Groups: group.Tree, End: func(outcome trace.Outcome) error { return group.End(fwk.NewStatus(groupCodes[outcome])) }}
	for _, member := range group.Members {
		attempt.Members = append(attempt.Members, a.attempt(member))
	}
	return attempt, err
}

// EntryGauge returns a reader for metrics such as scheduler_queued_entities, which count a whole pod group as one entry.
func (g *Groups) EntryGauge() target.EntryGauge {
	return entryGauge{g.EntryGauges(), g.IncomingEntries()}
}

type entryGauge struct {
	gauges   map[trace.Place][]basemetrics.GaugeMetric
	incoming *basemetrics.CounterVec
}

func (g entryGauge) Entries() map[trace.Place]float64 {
	entries := make(map[trace.Place]float64, len(g.gauges))
	for pool, gauges := range g.gauges {
		for _, gauge := range gauges {
			entries[pool] += read(gauge).GetGauge().GetValue()
		}
	}
	return entries
}

func (g entryGauge) IncomingEntries() (active, backoff, parked float64) { return incoming(g.incoming) }

func (g *Groups) resetEntryMetrics() {
	for _, gauges := range g.EntryGauges() {
		for _, gauge := range gauges {
			gauge.Set(0)
		}
	}
	g.IncomingEntries().Reset()
}
