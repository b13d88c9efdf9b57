// Package reference is what the engine asks of a state machine that says where
// pods should be, and picks the one that suits a target's traits.
package reference

import (
	"time"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/internal/count"
	"github.com/queueconform/queueconform/internal/keys"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Model is a reference state machine. Package model documents each method, under the same name.
type Model interface {
	// What moves it.
	Applies(trace.Step) bool
	Apply(trace.Step)
	Advance(time.Duration)
	Play(trace.Step)

	// What a target shows, and whether that was possible.
	Popped([]model.Version) *model.Objection
	See(name string, place trace.Place, blame trace.Plugins) bool
	Fits(assume trace.Step) (surely, possibly bool)
	Explain(h model.History, agrees func(Model) bool) (explained Model, exhaustive bool)

	// What it holds. Pods appends to a buffer, since it is asked after every step.
	Now() time.Duration
	Pod(name string) model.Pod
	Pods(buffer []model.Pod) []model.Pod
	Gauges() Gauges
	// Counted returns the name and priority of whatever the gauge of a pool may count.
	Counted(pool trace.Place) []model.Rank
	Poppable() bool
	Popping() bool
	Attempts() []string
	OpenGroup() string
	OpenTree() []model.Group
	Lagging() bool
	Count(*condition.Counts)
}

// Gauges is what the gauge of each pool and of each plugin should read.
type Gauges struct {
	Pending [count.Places]model.Range
	Plugin  [count.Plugins]model.Range
}

// New returns the model of an empty queue, with a trace's settings and feature gates.
func New(header trace.Trace, traits model.Traits) Model {
	if traits.Keys != nil {
		return ofKeys{keys.New(header.Settings, traits)}
	}
	return ofPods{model.New(header.Settings, header.Features, TraitsIn(header, traits)), traits.ActiveCountsInFlight}
}

// TraitsIn returns the traits that count in a trace, so that one of an older format keeps its meaning.
func TraitsIn(header trace.Trace, traits model.Traits) model.Traits {
	traits.FreedNodeWakes = traits.FreedNodeWakes && header.Format >= 2
	return traits
}
