package model

import (
	"iter"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// Reference is a state machine that says what a conforming queue may do. There are three:
// [Model] for a queue of pods, package keys for a queue of keys, and package invariants for any queue.
// [Model] documents each method. The interface may gain methods.
type Reference interface {
	// These methods move the model.
	Applies(trace.Step) bool
	Apply(trace.Step)
	Advance(time.Duration)
	Play(trace.Step)
	Drain(Drain)

	// These methods tell the model what the real queue did.
	Observe(Observation)
	Popped([]Version) *Mismatch
	See(name string, place trace.Place, blame trace.Plugins) bool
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

	// These methods say how much the model demands.
	KnowsPolicy() bool
	AllowsDuplicates() bool
}

// Observation is what a real queue showed after a step.
type Observation interface {
	// Listed yields the queue's listing, and PlacesOf returns the places in which it lists one pod.
	Listed() iter.Seq[ListedPod]
	PlacesOf(pod string) []trace.Place
	// PoolGauges yields the pool and the value of each series of the pending gauges.
	PoolGauges() iter.Seq2[trace.Place, float64]
	// CountsRejections reports whether the gauge of any plugin is above or below zero.
	CountsRejections() bool
	// IsShelved and MustWake return what the adapter has said of a pod, as a target.Shelver and with Config.Wake.
	IsShelved(pod string) bool
	MustWake(pod string) bool
}

// ListedPod is one line of a queue's listing.
type ListedPod struct {
	Name  string
	Place trace.Place
	// Duplicate says that an earlier line is exactly the same.
	Duplicate bool
}

// Observe does nothing. This model predicts the gauges, and learns the place of each pod from [Model.See].
func (*Model) Observe(Observation) {}

// Overdue can word the pop that [Model.Poppable] expects, and give advice. This model has nothing to add to the pods' places.
func (*Model) Overdue() (want, advice string) { return "", "" }

// KnowsPolicy reports true: the model knows the queue's order, pools and delays.
func (*Model) KnowsPolicy() bool { return true }

// AllowsDuplicates reports false: the queue must list each pod only once.
func (*Model) AllowsDuplicates() bool { return false }
