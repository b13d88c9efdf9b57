// Package count says how many values each enumeration of package trace has,
// for arrays with an element for each and for ranging over them.
package count

import "github.com/queueconform/queueconform/trace"

// Each is one more than the last value.
const (
	Places   = trace.Bound + 1
	Plugins  = trace.QuotaPlugin + 1
	Triggers = trace.PodEvent + 1
)
