package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// A pre-check (PreEnqueueCheck) is a filter that comes with an event. The event skips the parked pods that fail it.

func failsPreCheck(event *trace.Step, p *pod) bool { return slices.Contains(event.Others, p.name) }

// passingPreCheck returns the members that pass the event's pre-check. The event reaches the entry if any member passes.
func passingPreCheck(event *trace.Step, entry []*pod) []*pod {
	return slices.DeleteFunc(slices.Clone(entry), func(p *pod) bool { return failsPreCheck(event, p) })
}
