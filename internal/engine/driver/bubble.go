package driver

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/engine/rules"
)

// The watchdog counts looks, not elapsed time, so that a suspended machine raises no alarm.
const lookInterval = 100 * time.Millisecond

// supervise runs body, and then closes the queue, in a synctest bubble. It
// turns a panic, a hang or a leak into a violation.
func (r *run) supervise(t *testing.T, body func()) Result {
	finished := make(chan struct{})
	// A goroutine of its own can be abandoned, and can take the FailNow that follows a data race.
	go func() {
		defer close(finished)
		defer r.recoverBubble()
		synctest.Test(t, func(*testing.T) {
			r.guard(body)
			r.guard(r.shutDown)
		})
	}()
	if !r.watch(finished) {
		crash := r.crash.Load()
		if crash == nil {
			crash = r.crashOf(rules.Hang.ID("stuck"), "no progress", bubbleStacks())
		}
		return Result{Violations: []Violation{*crash}, Tally: rules.Tally{Traces: 1}, Abandoned: true}
	}
	if crash := r.crash.Load(); crash != nil {
		r.result.Violations = append(r.result.Violations, *crash)
	}
	r.result.Tally.Traces = 1
	for _, rule := range []rules.Rule{rules.Panic, rules.Hang, rules.Leak, rules.Error} {
		r.result.Tally.Checked[rule]++
	}
	return r.result
}

// watch reports whether the run finished. A wait for a mutex is invisible to
// synctest, so only a clock outside the bubble can see such a deadlock.
func (r *run) watch(finished <-chan struct{}) bool {
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()
	patience := cmp.Or(r.opts.Patience, 5*time.Second)
	var last int64
	for stalled := time.Duration(0); stalled < patience; stalled += lookInterval {
		select {
		case <-finished:
			return true
		case <-ticker.C:
		}
		if beats := r.beats.Load(); beats != last {
			last, stalled = beats, 0
		}
		if r.crash.Load() != nil {
			// The panic may have left a lock held.
			patience = min(patience, 5*lookInterval)
		}
	}
	return false
}

// guard calls into the target, and records its panic.
func (r *run) guard(call func()) {
	defer func() {
		if value := recover(); value != nil {
			r.crash.CompareAndSwap(nil, r.crashOf(rules.Panic.ID("in-call"), fmt.Sprint("panic: ", value), string(debug.Stack())))
		}
	}()
	call()
}

// recoverBubble records synctest's complaint that goroutines are blocked for good.
func (r *run) recoverBubble() {
	switch value := recover(); {
	case value == nil || r.blockedAtClose:
	case r.shutDownEnded:
		r.crash.CompareAndSwap(nil, r.crashOf(rules.Leak.ID("goroutine"), "goroutines left after Close", r.stacksIfDetailed()))
	default:
		r.crash.CompareAndSwap(nil, r.crashOf(rules.Hang.ID("stuck"), "every goroutine blocked", r.stacksIfDetailed()))
	}
}

// crashOf reads only what is safe to read while the run goes on.
func (r *run) crashOf(id, got, stack string) *Violation {
	t := r.trace
	if begun := int(r.begun.Load()); begun > 0 {
		t.Steps = t.Steps[:begun]
	}
	return &Violation{ID: id, Trace: t, About: "the target", Want: "a clean run", Got: got, Details: stack}
}

func (r *run) stacksIfDetailed() string {
	if !r.opts.Detail {
		return ""
	}
	return bubbleStacks()
}

// bubbleStacks returns the stacks of a few goroutines in the newest bubble.
func bubbleStacks() string {
	const mostStacks = 4
	dump := make([]byte, 4<<20)
	var stacks []string
	newest := 0
	for stack := range strings.SplitSeq(string(dump[:runtime.Stack(dump, true)]), "\n\n") {
		var bubble int
		_, after, _ := strings.Cut(stack, "synctest bubble ")
		if _, err := fmt.Sscanf(after, "%d", &bubble); err != nil || bubble < newest || strings.Contains(stack, "testing/synctest.Test") {
			continue
		}
		if bubble > newest {
			newest, stacks = bubble, nil
		}
		stacks = append(stacks, stack)
	}
	// A goroutine that spins or waits for a lock says more than one at rest.
	slices.SortStableFunc(stacks, func(a, b string) int { return strings.Count(a, "(durable)") - strings.Count(b, "(durable)") })
	return strings.Join(stacks[:min(len(stacks), mostStacks)], "\n\n")
}
