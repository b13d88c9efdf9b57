package keys

import (
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// This file has the methods of [model.Reference] that are trivial for a queue of keys, which has no nodes, groups or watch.

// Drain ends a trace with [model.Drain.ByTimers].
func (*Model) Drain(d model.Drain) { d.ByTimers() }

// Observe does nothing, because this model predicts the gauges and learns each key's place from [Model.See].
func (*Model) Observe(model.Observation) {}

// Fits always reports true, because this model has no nodes.
func (*Model) Fits(trace.Step) (surely, possibly bool) { return true, true }

// Overdue returns no extra text for the report of a blocked pop.
func (*Model) Overdue() (want, advice string) { return "", "" }

// OpenGroup returns "", because this model has no groups.
func (*Model) OpenGroup() string { return "" }

// OpenTree returns nil, because this model has no groups.
func (*Model) OpenTree() []model.Group { return nil }

// Lagging reports false, because this model has no watch.
func (*Model) Lagging() bool { return false }

// KnowsPolicy reports true: this model knows the queue's order, pools and delays.
func (*Model) KnowsPolicy() bool { return true }

// AllowsDuplicates reports false: the queue must list each key only once.
func (*Model) AllowsDuplicates() bool { return false }
