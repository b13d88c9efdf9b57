package impl

import (
	"math"
	"time"
)

// instant is a time, measured from the start of the second in which the queue was constructed.
type instant = time.Duration

const (
	never instant = math.MaxInt64
	// longestBackoff is low enough that adding a backoff to an instant cannot overflow.
	longestBackoff = never / 2
)

func (q *Queue) now() instant { return q.opts.Clock.Since(q.epoch) }

// arm makes the timer goroutine wake up no later than the given time.
func (q *Queue) arm(at instant) {
	if at < q.alarm {
		q.alarm = at
		signal(q.rearm)
	}
}

// runTimers is the timer goroutine. It sleeps until the next alarm instead of polling, so an idle queue uses no CPU.
func (q *Queue) runTimers() {
	defer close(q.stopped)
	for {
		timer := q.opts.Clock.NewTimer(q.fireAlarms())
		select {
		case <-timer.C():
		case <-q.rearm:
			timer.Stop()
		case <-q.closed:
			timer.Stop()
			return
		}
	}
}

// fireAlarms moves every entry whose backoff or timeout has ended, and returns the time until the next alarm.
func (q *Queue) fireAlarms() time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	now := q.now()
	heaps := []*entryHeap{&q.parked, &q.backoff, &q.errorBackoff}
	for _, h := range heaps {
		for e := h.top(); e != nil && e.alarm <= now; e = h.top() {
			if e.place == Backoff {
				q.leaveBackoff(e, backoffEnded)
			} else {
				e.flushed = true
				q.wake(e, afterBackoff, timedOut)
			}
		}
	}
	q.alarm = now + time.Hour
	for _, h := range heaps {
		if e := h.top(); e != nil {
			q.alarm = min(q.alarm, e.alarm)
		}
	}
	return q.alarm - now
}

// backOff counts a failure of an entry, resets its timestamp, and computes when its backoff ends.
func (q *Queue) backOff(e *entry, erred bool) {
	var failures int
	if erred {
		e.errors++
		failures = e.errors
	} else {
		e.errors = 0
		e.rejections++
		failures = e.rejections
	}
	limit := min(q.opts.MaxBackoff, longestBackoff)
	if len(e.pods) > 1 {
		limit = time.Duration(min(float64(limit)*math.Sqrt(float64(len(e.pods))), float64(longestBackoff)))
	}
	// Compare by shifting the limit right, because shifting the initial backoff left could overflow.
	backoff := limit
	if q.opts.InitialBackoff <= limit>>(failures-1) {
		backoff = q.opts.InitialBackoff << (failures - 1)
	}
	e.stamp = q.now()
	e.due = e.stamp + backoff
}
