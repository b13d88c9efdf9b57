package contract

import "github.com/queueconform/queueconform/trace"

// This file says how many values each enumeration of package trace has,
// for arrays with an element for each and for ranging over them.

// Each is one more than the last value.
const (
	NumPlaces   = trace.Bound + 1
	NumPlugins  = trace.QuotaPlugin + 1
	NumTriggers = trace.PodEvent + 1
)
