// Package faulty wraps impl's adapter in faults, for the suite's own tests.
package faulty

import (
	"errors"
	"runtime"
	"sync"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Bug is something that goes wrong when a pod is deleted or activated.
type Bug string

// The faults.
const (
	None Bug = ""
	// Gauge leaves a deleted pod in the gated gauge.
	Gauge Bug = "gauge"
	// Both also ignores activation.
	Both       Bug = "both"
	Panic      Bug = "panic"
	Background Bug = "background"
	Deadlock   Bug = "deadlock"
	Spin       Bug = "spin"
	Leak       Bug = "leak"
	Error      Bug = "error"
)

// Markup is what a faulty target says, to check that reports treat it as text.
const Markup = "<script>alert(1)</script>\x1b[2J"

// Sound is the part of impl's adapter that a faulty queue keeps.
type Sound interface {
	target.Queue
	target.Updater
	target.Notifier
	target.Activator
	target.Lister
	target.PendingGauge
}

// Wrap returns impl as a target whose queues pass through wrap.
func Wrap(wrap func(Sound) target.Queue) target.Target {
	sound := impl.Target()
	return target.Target{Features: sound.Features, New: func(cfg target.Config) (target.Queue, error) {
		q, err := sound.New(cfg)
		if err != nil {
			return nil, err
		}
		return wrap(q.(Sound)), nil
	}}
}

// Target returns a target with one fault.
func Target(fault Bug) target.Target {
	return Wrap(func(q Sound) target.Queue { return &queue{Sound: q, fault: fault} })
}

// Calling returns a sound target that calls a function where the others go wrong: when a gated pod is deleted.
func Calling(mishap func()) target.Target {
	return Wrap(func(q Sound) target.Queue { return &queue{Sound: q, mishap: mishap} })
}

// PanicInBackground ends the process as a goroutine of a queue would.
func PanicInBackground(message string) { go panic(message) }

type queue struct {
	Sound
	fault  Bug
	mishap func()
	extra  float64
}

func (q *queue) Activate(pod *v1.Pod) error {
	if q.fault == Both && q.place(pod).Queued() {
		return nil
	}
	return q.Sound.Activate(pod)
}

func (q *queue) Delete(pod *v1.Pod) error {
	if q.place(pod) == trace.Gated {
		if err := q.misbehave(); err != nil {
			return err
		}
	}
	return q.Sound.Delete(pod)
}

func (q *queue) place(pod *v1.Pod) trace.Place {
	for _, member := range q.List() {
		if member.Name == pod.Name {
			return member.Place
		}
	}
	return trace.Gone
}

func (q *queue) misbehave() error {
	if q.mishap != nil {
		q.mishap()
	}
	switch q.fault {
	case Gauge, Both:
		q.extra++
	case Panic:
		panic(Markup)
	case Background:
		PanicInBackground(Markup)
	case Deadlock:
		var mu sync.Mutex
		for range 2 {
			mu.Lock()
		}
	case Spin:
		for {
			runtime.Gosched()
		}
	case Leak:
		go func() { select {} }()
	case Error:
		return errors.New(Markup)
	}
	return nil
}

func (q *queue) Pending() []target.Reading {
	readings := q.Sound.Pending()
	for i := range readings {
		if readings[i].Pool == trace.Gated {
			readings[i].Value += q.extra
		}
	}
	return readings
}
