package queue

import (
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var simple = target.Target{
	New: func(target.Config) (target.Queue, error) { return adapter{&Queue{}}, nil },
	Traits: target.Traits{
		NoGates: true, NoHints: true, NoBackoff: true, NoTimeout: true,
		TieBreak: model.ByCreation,
	},
}

func TestConform(t *testing.T) { props.Check(t, simple) }

func FuzzConform(f *testing.F) { fuzz.Run(f, simple) }

type adapter struct{ q *Queue }

// These four methods are required.

func (a adapter) Add(pod *v1.Pod) error    { a.q.Push(pod); return nil }
func (a adapter) Delete(pod *v1.Pod) error { a.q.Remove(pod); return nil }
func (a adapter) Close()                   {}

func (a adapter) Pop() (*target.Attempt, error) {
	ticket, ok := a.q.Next()
	if !ok {
		return nil, nil
	}
	return &target.Attempt{Pod: ticket.Pod, Fail: func(f target.Failure) error {
		if len(f.Plugins) == 0 {
			a.q.Push(ticket.Pod) // An error is retried at once.
		} else {
			a.q.Wait(ticket)
		}
		return nil
	}}, nil
}

// Each further method turns on more rules.

func (a adapter) Notify(target.Event) error { a.q.Retry(); return nil }

func (a adapter) List() (members []target.Member) {
	ready, waiting := a.q.Contents()
	for _, pod := range ready {
		members = append(members, target.Member{Name: pod.Name, Place: trace.Active})
	}
	for _, pod := range waiting {
		members = append(members, target.Member{Name: pod.Name, Place: trace.Unschedulable})
	}
	return members
}

func (a adapter) Pending() []target.Reading {
	return []target.Reading{{Pool: trace.Active, Value: float64(a.q.Depth)}}
}
