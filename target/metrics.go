package target

import "github.com/queueconform/queueconform/trace"

// Summarizer is a [Lister] with a debugging summary, like kube-scheduler's PendingPods. It enables the rule gauge/summary.
type Summarizer interface {
	// Summary is called after a step that changed the listing.
	Summary() Summary
}

// Summary is what a [Summarizer] reports about its queue.
type Summary struct {
	// Pods names every pod that is in a pool, in any order.
	Pods []string
	// Counts has the number of pods in each pool that the summary mentions. The count for Unschedulable includes gated pods.
	Counts map[trace.Place]int
	// Pops is the number of pops that have returned pods, like kube-scheduler's SchedulingCycle.
	Pops int64
}

// EntryGauge is a [Lister] with metrics that count entries, so that all queued members of a group count as one.
// It enables the rule gauge/entries.
type EntryGauge interface {
	// Entries returns a gauge like scheduler_queued_entities, for each of Active, Backoff, Unschedulable and Gated.
	Entries() map[trace.Place]float64
	// IncomingEntries returns a counter like scheduler_queue_incoming_entities_total, in the form of [IncomingCounter.Incoming].
	IncomingEntries() (active, backoff, parked float64)
}

// ProfileGauge is a [PluginGauge] that has a series for each scheduler profile. Its Rejected method returns the sum over all
// profiles. Together with [Lister] and the trait Profiles, it enables the rule gauge/profile.
type ProfileGauge interface {
	// RejectedIn returns the gauge for one plugin in one profile.
	RejectedIn(profile, plugin string) float64
}

// CallCounter is a [Lister] with metrics that count its calls to gates and hints. It enables the rule gauge/calls.
type CallCounter interface {
	// Calls returns how often each plugin gave each answer, summed over profiles.
	// The suite calls it when the queue is empty, and only if the trace has made at most [MostCalls] calls to plugins.
	Calls() map[Call]int
}

// MostCalls is the number of plugin calls that a [CallCounter] must be able to record without dropping any.
const MostCalls = 250

// Call identifies one count of a [CallCounter]: a plugin and an answer that it gave.
// For a metric that covers all gates together, Plugin is empty and Answer is GateClosed or GateFailed.
type Call struct {
	Plugin string
	Answer Answer
}

// Answer is the result of a call to a plugin's Gate, Hint or PreHint.
type Answer string

// The answers that a [CallCounter] counts. A call of PreHint that returns an error is not counted.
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
