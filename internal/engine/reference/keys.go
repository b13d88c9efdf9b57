package reference

import (
	"github.com/queueconform/queueconform/internal/keys"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// ofKeys is the model of a queue that holds keys. It knows no plugins, nodes, groups or watch.
type ofKeys struct{ *keys.Model }

func (m ofKeys) Gauges() Gauges                        { return Gauges{Pending: m.Pending()} }
func (ofKeys) Fits(trace.Step) (surely, possibly bool) { return true, true }
func (ofKeys) OpenGroup() string                       { return "" }
func (ofKeys) OpenTree() []model.Group                 { return nil }
func (ofKeys) Lagging() bool                           { return false }

func (m ofKeys) Explain(h model.History, agrees func(Model) bool) (Model, bool) {
	explained, exhaustive := m.Model.Explain(h, func(candidate *keys.Model) bool { return agrees(ofKeys{candidate}) })
	if explained == nil {
		return nil, exhaustive
	}
	return ofKeys{explained}, exhaustive
}
