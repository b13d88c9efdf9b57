package ops

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Popper fakes the scheduling loop: it calls Pop, and keeps each attempt open until a step ends it.
type Popper struct {
	// EndGroup ends the attempt of the group that was popped last. It is nil if no group's attempt is open.
	EndGroup func(trace.Outcome) error
	// Pops counts the calls of Pop that have returned pods.
	Pops int64

	threads  Threads
	cluster  *Cluster
	running  *runningPop
	attempts []openAttempt
	// With either of these traits, the attempts of a group's members end only when the group's attempt ends.
	wholeGroups, groupsEndInOneCall bool
}

type openAttempt struct {
	*target.Attempt
	// object is the cluster's object for the pod. The pod that an adapter returns may have little more than a name.
	object *v1.Pod
	// withGroup is true if the attempt ends only when its group's attempt ends.
	withGroup bool
}

// runningPop is a call of Pop. It runs on its own goroutine, because Pop may block.
type runningPop struct {
	returned atomic.Bool
	at       time.Time
	attempt  *target.Attempt
	err      error
	// retried is the error of the first call of Pop, if Pop was called again.
	retried atomic.Pointer[error]
}

// start returns a call that starts a pop in the background.
func (p *Popper) start(q target.Queue) Call {
	pop := &runningPop{}
	p.running = pop
	return func() error {
		p.threads.Go(func() {
			pop.attempt, pop.err = q.Pop()
			if pop.err != nil && p.threads.Racing() {
				// A concurrent step may remove the pod that Pop was about to return. A scheduler then pops again.
				first := pop.err
				pop.retried.Store(&first)
				pop.attempt, pop.err = q.Pop()
			}
			pop.at = time.Now()
			pop.returned.Store(true)
		})
		return nil
	}
}

// Retried returns the error that made the running pop call Pop again, or nil. It returns each error only once.
func (p *Popper) Retried() error {
	if p.running == nil || p.running.retried.Load() == nil {
		return nil
	}
	return *p.running.retried.Swap(nil)
}

// Running reports whether a pop has been started and not collected.
func (p *Popper) Running() bool { return p.running != nil }

// Blocked reports whether a pop has been started and has not returned.
func (p *Popper) Blocked() bool { return p.running != nil && !p.running.returned.Load() }

// Collect records the attempts of a pop that has returned, and describes the pop, with its time counted from epoch.
// It returns nil if no pop has returned, and an error if the adapter left out a required field of an attempt.
func (p *Popper) Collect(epoch time.Time) (seen *observation.Pop, err error) {
	if !p.Running() || p.Blocked() {
		return nil, nil
	}
	pop := p.running
	p.running = nil
	seen = &observation.Pop{At: pop.at.Sub(epoch), Err: pop.err}
	if pop.err == nil && pop.attempt != nil {
		p.Pops++
		seen.Groups = pop.attempt.Groups
		seen.Versions, err = p.open(pop.attempt)
	}
	return seen, err
}

func (p *Popper) open(popped *target.Attempt) (versions []model.Version, err error) {
	attempts := []*target.Attempt{popped}
	if len(popped.Members) > 0 {
		if popped.End == nil {
			return nil, errors.New("the adapter's Pop returned an Attempt with Members and no End; set both")
		}
		attempts, p.EndGroup = popped.Members, popped.End
	}
	withGroup := (p.wholeGroups || p.groupsEndInOneCall) && len(popped.Members) > 0
	for _, a := range attempts {
		if a == nil || a.Pod == nil || a.Fail == nil && (!withGroup || p.groupsEndInOneCall) {
			return nil, errors.New("the adapter's Pop returned an Attempt without its Pod or its Fail; set both")
		}
		versions = append(versions, model.Version{Name: p.cluster.nameOf(a.Pod), Generation: a.Pod.Generation})
		p.attempts = append(p.attempts, openAttempt{a, p.cluster.identify(a.Pod), withGroup})
	}
	return versions, nil
}

// end removes and returns the oldest open attempt of the named pod.
func (p *Popper) end(name string) openAttempt {
	i := slices.IndexFunc(p.attempts, func(a openAttempt) bool { return p.cluster.nameOf(a.object) == name })
	a := p.attempts[i]
	p.attempts = slices.Delete(p.attempts, i, i+1)
	return a
}

// endMembers removes the attempts that end together with their group's attempt, and returns them.
func (p *Popper) endMembers() (members []openAttempt) {
	p.attempts = slices.DeleteFunc(p.attempts, func(a openAttempt) bool {
		if a.withGroup {
			members = append(members, a)
		}
		return a.withGroup
	})
	return members
}

// WholeGroups reports whether the target declares the trait WholeGroups.
func (p *Popper) WholeGroups() bool { return p.wholeGroups }

// Busy reports whether any attempt is open.
func (p *Popper) Busy() bool { return len(p.attempts) > 0 }

// InFlight returns the pod's name for each open attempt.
func (p *Popper) InFlight() (names []string) {
	for _, a := range p.attempts {
		names = append(names, p.cluster.nameOf(a.object))
	}
	return names
}
