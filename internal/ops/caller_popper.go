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

// Popper plays the scheduling loop: it pops, and holds the attempts until steps end them.
type Popper struct {
	// EndGroup closes the attempt of the last group popped. It is nil unless that is open.
	EndGroup func(trace.Outcome) error
	// Pops counts those that have returned pods.
	Pops int64

	threads  Threads
	cluster  *Cluster
	running  *runningPop
	attempts []Attempt
	// wholeGroups says that members end with their group.
	wholeGroups bool
}

// Attempt is an open attempt.
type Attempt struct {
	*target.Attempt
	// Object is the suite's own pod, since an adapter may return little more than a name.
	Object *v1.Pod
	// withGroup says that it is ended by the end of its group.
	withGroup bool
}

// runningPop is a call of Pop. It has a goroutine of its own, since it may block.
type runningPop struct {
	returned atomic.Bool
	at       time.Time
	attempt  *target.Attempt
	err      error
	// retried is the error of a first call, if there was a second.
	retried atomic.Pointer[error]
}

// Start returns the call that starts a pop and does not wait for it.
func (p *Popper) Start(q target.Queue) Call {
	pop := &runningPop{}
	p.running = pop
	return func() error {
		p.threads.Go(func() {
			pop.attempt, pop.err = q.Pop()
			if pop.err != nil && p.threads.Racing() {
				// Another call may take away the pod that a pop has just seen. A scheduler then pops again.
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

// Retried returns, once, the error after which the running pop was called again.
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

// Collect opens the attempts of a pop that has returned, and describes it with its time since epoch.
// With no such pop it returns nil. It fails if the adapter has left an attempt incomplete.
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
	withGroup := p.wholeGroups && len(popped.Members) > 0
	for _, a := range attempts {
		if a == nil || a.Pod == nil || a.Fail == nil && !withGroup {
			return nil, errors.New("the adapter's Pop returned an Attempt without its Pod or its Fail; set both")
		}
		versions = append(versions, model.Version{Name: p.cluster.NameOf(a.Pod), Generation: a.Pod.Generation})
		p.attempts = append(p.attempts, Attempt{a, p.cluster.identify(a.Pod), withGroup})
	}
	return versions, nil
}

// End removes and returns the oldest open attempt of that name.
func (p *Popper) End(name string) Attempt {
	i := slices.IndexFunc(p.attempts, func(a Attempt) bool { return p.cluster.NameOf(a.Object) == name })
	a := p.attempts[i]
	p.attempts = slices.Delete(p.attempts, i, i+1)
	return a
}

// EndMembers removes the attempts that end with their group, and returns their pods.
func (p *Popper) EndMembers() (pods []*v1.Pod) {
	p.attempts = slices.DeleteFunc(p.attempts, func(a Attempt) bool {
		if a.withGroup {
			pods = append(pods, a.Object)
		}
		return a.withGroup
	})
	return pods
}

// WholeGroups reports whether members end with their group.
func (p *Popper) WholeGroups() bool { return p.wholeGroups }

// Busy reports whether any attempt is open.
func (p *Popper) Busy() bool { return len(p.attempts) > 0 }

// InFlight returns the pod's name for each open attempt.
func (p *Popper) InFlight() (names []string) {
	for _, a := range p.attempts {
		names = append(names, p.cluster.NameOf(a.Object))
	}
	return names
}
