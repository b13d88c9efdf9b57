package target

import "github.com/queueconform/queueconform/trace"

// Summarizer is a [Lister] that can also sum itself up, as for a debugger.
type Summarizer interface {
	Summary() Summary
}

// Summary is a queue's own account of itself.
type Summary struct {
	// Pods names those in any pool, in any order.
	Pods []string
	// Counts has the number in each pool that the account mentions. Unschedulable is for that and gated together.
	Counts map[trace.Place]int
	// Pops counts the pops that returned pods.
	Pops int64
}

// EntryGauge is a [Lister] with metrics like scheduler_queued_entities, which count a group's entry as one.
type EntryGauge interface {
	// Entries returns the gauge for each pool from Active to Gated.
	Entries() map[trace.Place]float64
	// IncomingEntries is like [IncomingCounter.Incoming].
	IncomingEntries() (active, backoff, parked float64)
}

// ProfileGauge is a [PluginGauge] with a series for each profile. Rejected is then their sum.
type ProfileGauge interface {
	RejectedIn(profile, plugin string) float64
}

// CallCounter is a [Lister] with metrics of the calls that it makes to plugins. It is only asked about a trace of up to [MostCalls].
type CallCounter interface {
	// Calls returns how often each answer was given, over all profiles.
	Calls() map[Call]int
}

// MostCalls is how many a [CallCounter] must be able to record without loss.
const MostCalls = 250

// Call is one plugin's answer. An empty Plugin is for a metric of all the gates together, and goes with GateClosed or GateFailed.
type Call struct {
	Plugin string
	Answer Answer
}

// Answer is what one of a plugin's functions returned.
type Answer string

// The answers. That of a pre-queueing hint which fails is not counted.
const (
	GateOpen    Answer = "gate open"
	GateClosed  Answer = "gate closed"
	GateFailed  Answer = "gate failed"
	HintQueue   Answer = "hint Queue"
	HintSkip    Answer = "hint Skip"
	HintFailed  Answer = "hint failed"
	PreHintAll  Answer = "pre-queueing hint for all pods"
	PreHintSome Answer = "pre-queueing hint for some pods"
)
