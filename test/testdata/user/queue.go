// Package user is a user's package, written against da0b6de. It must compile
// and pass as it stands: if it has to be edited, so has somebody's code.
package user

import (
	"os"
	"slices"
	"strings"
	"sync/atomic"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Target returns impl with the faults that $FAULTS lists:
//
//	delete    deleting a gated pod raises the gated gauge
//	update    updating one does, which is another fault with the same id
//	activate  activating a queued pod does nothing
//	flaky     every second activation in the process does nothing
func Target() target.Target {
	sound := impl.Target()
	return target.Target{Features: sound.Features, Traits: sound.Traits, New: func(cfg target.Config) (target.Queue, error) {
		q, err := sound.New(cfg)
		if err != nil {
			return nil, err
		}
		return &queue{capabilities: q.(capabilities), faults: strings.Split(os.Getenv("FAULTS"), ",")}, nil
	}}
}

type capabilities interface {
	target.Queue
	target.Updater
	target.Notifier
	target.Activator
	target.Lister
	target.PendingGauge
}

type queue struct {
	capabilities
	faults []string
	excess float64
}

func (q *queue) Delete(pod *v1.Pod) error {
	if slices.Contains(q.faults, "delete") && q.place(pod) == trace.Gated {
		q.excess++
	}
	return q.capabilities.Delete(pod)
}

func (q *queue) Update(old, pod *v1.Pod) error {
	if slices.Contains(q.faults, "update") && q.place(pod) == trace.Gated {
		q.excess++
	}
	return q.capabilities.Update(old, pod)
}

var activations atomic.Int64

func (q *queue) Activate(pod *v1.Pod) error {
	if slices.Contains(q.faults, "activate") && q.place(pod).Queued() {
		return nil
	}
	if slices.Contains(q.faults, "flaky") && activations.Add(1)%2 == 0 {
		return nil
	}
	return q.capabilities.Activate(pod)
}

func (q *queue) Pending() []target.Reading {
	readings := q.capabilities.Pending()
	for i := range readings {
		if readings[i].Pool == trace.Gated {
			readings[i].Value += q.excess
		}
	}
	return readings
}

func (q *queue) place(pod *v1.Pod) trace.Place {
	for _, member := range q.List() {
		if member.Name == pod.Name {
			return member.Place
		}
	}
	return trace.Gone
}
