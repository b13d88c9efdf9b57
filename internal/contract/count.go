package contract

import "github.com/queueconform/queueconform/trace"

// The number of values in each enumeration of package trace, for sizing arrays and for range loops.
const (
	NumPlaces   = trace.Bound + 1
	NumPlugins  = trace.QuotaPlugin + 1
	NumTriggers = trace.PodEvent + 1
)
