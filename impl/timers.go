package impl

import (
	"math"
	"time"
)

// instant is a time, counted from the whole second in which the queue was constructed.
type instant = time.Duration

const (
	never instant = math.MaxInt64
	// longestBackoff leaves room to add a backoff to any instant.
	longestBackoff = never / 2
)

func (q *Queue) now() instant { return q.opts.Clock.Since(q.epoch) }

// arm makes sure that the timer goroutine looks at the heaps by then.
func (q *Queue) arm(at instant) {
	if at < q.alarm {
		q.alarm = at
		signal(q.rearm)
	}
}

// runTimers sleeps until the next alarm, so an idle queue costs nothing.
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

// fireAlarms moves every entry whose time has come, and returns the wait until the next.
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

// backOff restamps an entry that failed, and works out when its backoff ends.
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
	// Shifting the limit down cannot overflow, as shifting the backoff up could.
	backoff := limit
	if q.opts.InitialBackoff <= limit>>(failures-1) {
		backoff = q.opts.InitialBackoff << (failures - 1)
	}
	e.stamp = q.now()
	e.due = e.stamp + backoff
}
