package keys

import (
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// This file has the methods of [model.Reference] that are trivial for keys, which have no nodes, groups or watch.

// Drain ends a trace with [model.Drain.ByTimers].
func (*Model) Drain(d model.Drain) { d.ByTimers() }

// Observe does nothing.
func (*Model) Observe(model.Observation) {}

// Fits finds room on every node.
func (*Model) Fits(trace.Step) (surely, possibly bool) { return true, true }

// Overdue has nothing to add.
func (*Model) Overdue() (want, advice string) { return "", "" }

// OpenGroup returns "".
func (*Model) OpenGroup() string { return "" }

// OpenTree returns nil.
func (*Model) OpenTree() []model.Group { return nil }

// Lagging reports false.
func (*Model) Lagging() bool { return false }

// KnowsPolicy reports true.
func (*Model) KnowsPolicy() bool { return true }

// AllowsDuplicates reports false.
func (*Model) AllowsDuplicates() bool { return false }
