package run_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// queue is a queue of keys whose behaviour a policy sets, with an optional bug.
type queue struct {
	policy
	bug bug
	rng *rand.Rand

	mu       sync.Mutex
	changed  *sync.Cond
	cache    map[string]*v1.Pod
	entries  []entry
	inFlight map[string]int
	timers   []*time.Timer
	closed   bool
	// miscount is the error in the gauge of active pods.
	miscount float64
}

type entry struct {
	name   string
	ready  time.Time
	parked bool
}

func (e entry) place() trace.Place {
	switch {
	case e.parked:
		return trace.Unschedulable
	case e.ready.After(time.Now()):
		return trace.Backoff
	default:
		return trace.Active
	}
}

func newQueue(p policy, f bug) *queue {
	q := &queue{policy: p, bug: f, rng: rand.New(rand.NewPCG(1, 1)), cache: map[string]*v1.Pod{}, inFlight: map[string]int{}}
	q.changed = sync.NewCond(&q.mu)
	return q
}

// locked makes a change under the lock, and wakes a waiting pop.
func (q *queue) locked(change func()) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	q.changed.Broadcast()
	return nil
}

func (q *queue) push(name string, delay time.Duration, parked bool) {
	if !q.Repeats {
		q.drop(name)
	}
	q.entries = append(q.entries, entry{name, time.Now().Add(delay), parked})
	if delay > 0 {
		q.timers = append(q.timers, time.AfterFunc(delay, func() { _ = q.locked(func() {}) }))
	}
}

func (q *queue) drop(name string) {
	q.entries = slices.DeleteFunc(q.entries, func(e entry) bool { return e.name == name })
}

func (q *queue) Add(pod *v1.Pod) error {
	return q.locked(func() {
		q.cache[pod.Name] = pod
		if q.bug == losesAnAdd && len(q.entries) > 0 {
			return
		}
		q.push(pod.Name, q.AddDelay, false)
		if q.bug == doubles {
			q.entries = append(q.entries, q.entries[len(q.entries)-1])
		}
	})
}

func (q *queue) Update(_, pod *v1.Pod) error {
	return q.locked(func() {
		q.cache[pod.Name] = pod
		q.push(pod.Name, 0, false)
	})
}

func (q *queue) Delete(pod *v1.Pod) error {
	return q.locked(func() {
		delete(q.cache, pod.Name)
		if q.NoDelete {
			// The key may stay in the queue, but must not stay parked for ever.
			q.unpark(func(e entry) bool { return e.name == pod.Name })
		} else {
			q.drop(pod.Name)
		}
	})
}

func (q *queue) Notify(target.Event) error {
	return q.locked(func() { q.unpark(func(entry) bool { return true }) })
}

func (q *queue) unpark(which func(entry) bool) {
	for i, e := range q.entries {
		q.entries[i].parked = e.parked && !which(e)
	}
}

func (q *queue) Close() {
	_ = q.locked(func() {
		q.closed = true
		for _, timer := range q.timers {
			timer.Stop()
		}
	})
}

func (q *queue) Pop() (*target.Attempt, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.closed {
		name, ok := q.take()
		switch {
		case ok && q.cache[name] != nil:
			return q.attempt(name), nil
		case ok: // The caller discards the key of a deleted pod.
		case q.Blocks:
			q.changed.Wait()
		default:
			return nil, nil
		}
	}
	return nil, nil
}

func (q *queue) take() (name string, ok bool) {
	var ready []int
	for i, e := range q.entries {
		busy := q.inFlight[e.name] > 0 && q.bug != doubles
		if e.place() == trace.Active && !busy {
			ready = append(ready, i)
		}
	}
	if len(ready) == 0 {
		return "", false
	}
	i := ready[map[order]int{lastInFirstOut: len(ready) - 1, randomOrder: q.rng.IntN(len(ready))}[q.Order]]
	name = q.entries[i].name
	q.entries = slices.Delete(q.entries, i, i+1)
	return name, true
}

func (q *queue) attempt(name string) *target.Attempt {
	q.inFlight[name]++
	pod := q.cache[name]
	if q.OnlyNames {
		pod = &v1.Pod{}
		pod.Name = name
	}
	return &target.Attempt{
		Pod:  pod,
		Done: func() { _ = q.locked(func() { q.inFlight[name]-- }) },
		Fail: func(f target.Failure) error { return q.locked(func() { q.fail(name, len(f.Plugins) > 0) }) },
	}
}

func (q *queue) fail(name string, rejected bool) {
	q.inFlight[name]--
	if q.bug != losesAFailure {
		q.push(name, q.FailDelay, rejected && q.Parks)
	}
	q.miscount += map[bug]float64{countsTooMany: 1, countsTooFew: -1}[q.bug]
}

func (q *queue) List() (members []target.Member) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, e := range q.entries {
		members = append(members, target.Member{Name: e.name, Place: e.place()})
	}
	return members
}

func (q *queue) Pending() []target.Reading {
	counts := map[trace.Place]float64{}
	for _, member := range q.List() {
		counts[member.Place]++
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return []target.Reading{
		{Pool: trace.Active, Value: counts[trace.Active] + q.miscount},
		{Pool: trace.Backoff, Value: counts[trace.Backoff]},
		{Pool: trace.Unschedulable, Value: counts[trace.Unschedulable]},
	}
}

func (q *queue) Peek() { q.Pending() }
