package model

import (
	"iter"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// Reference is a state machine that says what a conforming queue may do.
// There are three implementations: [Model] for a queue of pods, model/keys for a queue of keys, and model/invariants for any queue.
// The methods are documented on [Model]. Later releases may add methods.
type Reference interface {
	// These methods take steps and advance the clock.
	Applies(trace.Step) bool
	Apply(trace.Step)
	Advance(time.Duration)
	Play(trace.Step)
	Drain(Drain)

	// These methods tell the model what the real queue did.
	Observe(Observation)
	Popped([]Version) *Mismatch
	See(name string, place trace.Place, gatingPlugin trace.Plugins) bool
	Fits(assume trace.Step) (surely, possibly bool)
	Explain(h History, agrees func(Reference) bool) (explained Reference, exhaustive bool)

	// These methods read the model.
	Now() time.Duration
	Pod(name string) Pod
	AppendPods([]Pod) []Pod
	Gauges() Gauges
	Counted(pool trace.Place) []Rank
	Poppable() bool
	Overdue() (want, advice string)
	Popping() bool
	Attempts() []string
	OpenGroup() string
	OpenTree() []Group
	Lagging() bool
	Count(*contract.ConditionCounts)

	// These methods say how strict the model is.
	KnowsPolicy() bool
	AllowsDuplicates() bool
}

// Observation is what a real queue showed after a step.
type Observation interface {
	// Listed yields the queue's listing. PlacesOf returns the places in which the listing shows one pod.
	Listed() iter.Seq[ListedPod]
	PlacesOf(pod string) []trace.Place
	// PoolGauges yields the pool and the value of each series of the pending gauges.
	PoolGauges() iter.Seq2[trace.Place, float64]
	// CountsRejections reports whether the gauge of rejected pods is nonzero for any plugin.
	CountsRejections() bool
	// IsShelved returns the adapter's answer as a target.Shelver.
	// MustWake reports whether the adapter called Config.Wake for the pod.
	IsShelved(pod string) bool
	MustWake(pod string) bool
}

// ListedPod is one line of a queue's listing.
type ListedPod struct {
	Name  string
	Place trace.Place
	// Duplicate says that an identical line comes earlier in the listing.
	Duplicate bool
}

// Observe does nothing. This model predicts the gauges, and learns the place of each pod from [Model.See].
func (*Model) Observe(Observation) {}

// Overdue may describe the pod that a blocked pop should have returned, and give advice, for a report. This model returns neither.
func (*Model) Overdue() (want, advice string) { return "", "" }

// KnowsPolicy reports true: the model knows the queue's order, pools and delays.
func (*Model) KnowsPolicy() bool { return true }

// AllowsDuplicates reports false: the queue must list each pod only once.
func (*Model) AllowsDuplicates() bool { return false }
