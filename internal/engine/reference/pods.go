package reference

import (
	"github.com/queueconform/queueconform/internal/count"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// ofPods is the model of a queue that holds pods, as kube-scheduler's does.
type ofPods struct {
	*model.Model
	activeCountsInFlight bool
}

func (m ofPods) Pods(buffer []model.Pod) []model.Pod {
	for pod := range m.Model.Pods() {
		buffer = append(buffer, pod)
	}
	return buffer
}

func (m ofPods) Gauges() (g Gauges) {
	all := m.Model.Gauges()
	for place := range count.Places {
		g.Pending[place] = all.Pending(place)
	}
	for plugin := range count.Plugins {
		g.Plugin[plugin] = all.Plugin(plugin)
	}
	return g
}

func (m ofPods) Counted(pool trace.Place) (ranks []model.Rank) {
	for pod := range m.Model.Pods() {
		if pod.Places.Has(pool) {
			ranks = append(ranks, model.Rank{Name: pod.Name, Priority: pod.Priority})
		}
	}
	if pool == trace.Active && m.activeCountsInFlight {
		for _, name := range m.Attempts() {
			ranks = append(ranks, model.Rank{Name: name, Priority: m.Pod(name).Priority})
		}
	}
	return ranks
}

func (m ofPods) Explain(h model.History, agrees func(Model) bool) (Model, bool) {
	explained, exhaustive := m.Model.Explain(h, func(candidate *model.Model) bool { return agrees(ofPods{candidate, m.activeCountsInFlight}) })
	if explained == nil {
		return nil, exhaustive
	}
	return ofPods{explained, m.activeCountsInFlight}, exhaustive
}
