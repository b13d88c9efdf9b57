package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// A caller may give an event a "pre-check" (PreEnqueueCheck), which turns it away from some parked pods before any hint is asked.

func failsPreCheck(event *trace.Step, p *pod) bool { return slices.Contains(event.Others, p.name) }

// passingPreCheck returns the members of an entry that pass. One is enough for the entry to see the event.
func passingPreCheck(event *trace.Step, entry []*pod) []*pod {
	return slices.DeleteFunc(slices.Clone(entry), func(p *pod) bool { return failsPreCheck(event, p) })
}
