// Package faulty provides targets with deliberate bugs, for the suite's own tests. Each wraps the adapter of package impl.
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

// Bug selects what a target does wrong. The bug is triggered when a gated pod is deleted.
type Bug string

// The bugs. Panic panics in the call, Background panics on another goroutine, and Spin loops for ever.
const (
	None Bug = ""
	// Gauge keeps counting the deleted pod in the gauge of gated pods.
	Gauge Bug = "gauge"
	// Both has the bug Gauge, and also ignores Activate for a queued pod.
	Both       Bug = "both"
	Panic      Bug = "panic"
	Background Bug = "background"
	Deadlock   Bug = "deadlock"
	Spin       Bug = "spin"
	Leak       Bug = "leak"
	Error      Bug = "error"
)

// Markup is the text of these targets' panics and errors. It holds HTML and a terminal escape code, which reports must escape.
const Markup = "<script>alert(1)</script>\x1b[2J"

// Correct is the part of the correct impl adapter that a wrapper can embed.
type Correct interface {
	target.Queue
	target.Updater
	target.Notifier
	target.Activator
	target.Lister
	target.PendingGauge
}

// Wrap returns a target that constructs an impl queue, and tests whatever wrap returns for that queue.
func Wrap(wrap func(Correct) target.Queue) target.Target {
	sound := impl.Target()
	return target.Target{Features: sound.Features, New: func(cfg target.Config) (target.Queue, error) {
		q, err := sound.New(cfg)
		if err != nil {
			return nil, err
		}
		return wrap(q.(Correct)), nil
	}}
}

// Target returns a target with one bug.
func Target(fault Bug) target.Target {
	return Wrap(func(q Correct) target.Queue { return &queue{Correct: q, fault: fault} })
}

// Calling returns a correct target that calls the given function whenever a gated pod is deleted.
func Calling(mishap func()) target.Target {
	return Wrap(func(q Correct) target.Queue { return &queue{Correct: q, mishap: mishap} })
}

// PanicInBackground panics on a new goroutine, which ends the process as a panic in a queue's background goroutine would.
func PanicInBackground(message string) { go panic(message) }

type queue struct {
	Correct
	fault  Bug
	mishap func()
	extra  float64
}

func (q *queue) Activate(pod *v1.Pod) error {
	if q.fault == Both && q.place(pod).Queued() {
		return nil
	}
	return q.Correct.Activate(pod)
}

func (q *queue) Delete(pod *v1.Pod) error {
	if q.place(pod) == trace.Gated {
		if err := q.misbehave(); err != nil {
			return err
		}
	}
	return q.Correct.Delete(pod)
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
	readings := q.Correct.Pending()
	for i := range readings {
		if readings[i].Pool == trace.Gated {
			readings[i].Value += q.extra
		}
	}
	return readings
}
