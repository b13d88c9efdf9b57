package queue

import (
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Any sound queue passes this, with nothing declared.
func TestInvariants(t *testing.T) {
	props.Check(t, target.Target{New: newAdapter}, props.Invariants())
}

// Once the traits say what kind of queue it is, order, timing and every reading of the gauge are checked too.
func TestContract(t *testing.T) {
	props.Check(t, target.Target{New: newAdapter, Traits: target.Traits{Keys: &target.KeyTraits{}}})
}

type adapter struct {
	q      *Queue
	config target.Config
}

func newAdapter(config target.Config) (target.Queue, error) {
	gauges.Reset(depth)
	return adapter{New(config.Settings.InitialBackoff, config.Settings.MaxBackoff), config}, nil
}

// These four methods are required. Each does what the queue's real callers do.

func (a adapter) Add(pod *v1.Pod) error { a.q.Add(pod.Name); return nil }
func (a adapter) Delete(*v1.Pod) error  { return nil }
func (a adapter) Close()                { a.q.Close() }

func (a adapter) Pop() (*target.Attempt, error) {
	for {
		key, ok := a.q.Next()
		if !ok {
			return nil, nil
		}
		if pod := a.config.Lookup(key); pod != nil {
			return &target.Attempt{
				Pod:  pod,
				Fail: func(target.Failure) error { a.q.Retry(key); return nil },
				Done: func() { a.q.Finish(key) },
			}, nil
		}
		a.q.Finish(key) // Its pod was deleted.
	}
}

// Each further method turns on more steps or rules.

func (a adapter) Update(_, pod *v1.Pod) error { return a.Add(pod) }

func (a adapter) Pending() []target.Reading {
	return gauges.Read(gauges.Gauge{Metric: depth, Pool: trace.Active})
}
