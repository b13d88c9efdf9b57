// Package queue is a small work queue, which holds the keys of objects and retries them with backoff.
// It is the guide's worked example of a queue that holds keys.
package queue

import (
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// depth counts the keys that a worker could take.
var depth = prometheus.NewGauge(prometheus.GaugeOpts{Name: "queue_depth"})

// Queue hands out keys in the order in which they became ready, and each to one worker at a time.
type Queue struct {
	first, longest time.Duration

	cond   *sync.Cond
	closed bool
	ready  []string
	// busy holds the keys that workers have, and whether each has been added again.
	busy   map[string]bool
	timers map[string]*time.Timer
	delays map[string]time.Duration
}

// New returns a queue whose backoff doubles from first to longest.
func New(first, longest time.Duration) *Queue {
	return &Queue{
		first: first, longest: longest, cond: sync.NewCond(&sync.Mutex{}),
		busy: map[string]bool{}, timers: map[string]*time.Timer{}, delays: map[string]time.Duration{},
	}
}

// Add makes a key ready, even if it is backing off.
func (q *Queue) Add(key string) {
	q.cond.L.Lock()
	defer q.cond.L.Unlock()
	q.add(key)
}

func (q *Queue) add(key string) {
	if timer := q.timers[key]; timer != nil {
		timer.Stop()
		delete(q.timers, key)
	}
	if _, busy := q.busy[key]; busy {
		q.busy[key] = true
	} else if !slices.Contains(q.ready, key) {
		q.ready = append(q.ready, key)
		depth.Inc()
		q.cond.Signal()
	}
}

// Next waits for a key. It reports false once the queue is closed.
func (q *Queue) Next() (key string, ok bool) {
	q.cond.L.Lock()
	defer q.cond.L.Unlock()
	for len(q.ready) == 0 && !q.closed {
		q.cond.Wait()
	}
	if q.closed {
		return "", false
	}
	key, q.ready = q.ready[0], q.ready[1:]
	q.busy[key] = false
	depth.Dec()
	return key, true
}

// Finish ends the work on a key, with success.
func (q *Queue) Finish(key string) {
	q.cond.L.Lock()
	defer q.cond.L.Unlock()
	delete(q.delays, key)
	q.release(key)
}

// Retry ends the work on a key, and adds it again after its backoff.
func (q *Queue) Retry(key string) {
	q.cond.L.Lock()
	defer q.cond.L.Unlock()
	q.delays[key] = min(max(2*q.delays[key], q.first), q.longest)
	var timer *time.Timer
	timer = time.AfterFunc(q.delays[key], func() {
		q.cond.L.Lock()
		defer q.cond.L.Unlock()
		// An add may have come too late to stop this timer.
		if q.timers[key] == timer {
			q.add(key)
		}
	})
	q.timers[key] = timer
	q.release(key)
}

func (q *Queue) release(key string) {
	added := q.busy[key]
	delete(q.busy, key)
	if added {
		q.add(key)
	}
}

// Close releases every worker that waits.
func (q *Queue) Close() {
	q.cond.L.Lock()
	defer q.cond.L.Unlock()
	q.closed = true
	for _, timer := range q.timers {
		timer.Stop()
	}
	q.cond.Broadcast()
}
