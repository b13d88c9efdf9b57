package run

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// delayQueue keeps each added pod in backoff for a delay, and then makes it active. Its Pop blocks, and its Delete fails.
type delayQueue struct {
	delay time.Duration

	mu      sync.Mutex
	changed *sync.Cond
	pods    []*v1.Pod
	active  map[string]bool

	closes, peeks, incomingReads atomic.Int32
}

var errNoDelete = errors.New("cannot delete")

func (q *delayQueue) locked(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	q.changed.Broadcast()
}

func (q *delayQueue) Add(pod *v1.Pod) error {
	if pod.Name == "panic" {
		panic("boom")
	}
	q.locked(func() { q.pods = append(q.pods, pod) })
	time.AfterFunc(q.delay, func() { q.locked(func() { q.active[pod.Name] = true }) })
	return nil
}

func (q *delayQueue) Pop() (*target.Attempt, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for ; q.closes.Load() == 0; q.changed.Wait() {
		if len(q.pods) > 0 && q.active[q.pods[0].Name] {
			pod := q.pods[0]
			q.pods = q.pods[1:]
			return &target.Attempt{Pod: pod, Fail: func(target.Failure) error { return nil }}, nil
		}
	}
	return nil, nil
}

func (q *delayQueue) List() (members []target.Member) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, pod := range q.pods {
		place := trace.Backoff
		if q.active[pod.Name] {
			place = trace.Active
		}
		members = append(members, target.Member{Name: pod.Name, Place: place})
	}
	return members
}

func (q *delayQueue) Incoming() (active, backoff, parked float64) {
	q.incomingReads.Add(1)
	return 0, 0, 0
}

func (*delayQueue) Delete(*v1.Pod) error { return errNoDelete }
func (q *delayQueue) Peek()              { q.peeks.Add(1) }
func (q *delayQueue) Close()             { q.locked(func() { q.closes.Add(1) }) }

// executeOn runs a script on a delayQueue. It returns the ending, and every queue that was constructed.
func executeOn(t *testing.T, delay time.Duration, script func(*Executor)) (ending observation.Ending, queues []*delayQueue) {
	t.Helper()
	tgt := target.Target{New: func(target.Config) (target.Queue, error) {
		q := &delayQueue{delay: delay, active: map[string]bool{}}
		q.changed = sync.NewCond(&q.mu)
		queues = append(queues, q)
		return q, nil
	}}
	ending, err := Execute(t, Setup{Target: tgt, Trace: trace.Trace{Settings: trace.DefaultSettings()}}, script)
	if err != nil {
		t.Fatal(err)
	}
	return ending, queues
}

// takeAll takes the steps of a trace, and returns the outcome of the last step.
func takeAll(e *Executor, tr trace.Trace) (last observation.Outcome) {
	for _, step := range tr.Steps {
		last = e.Take(step)
	}
	return last
}

func listed(outcome observation.Outcome) (pods []string) {
	for _, member := range outcome.After.Listing {
		pods = append(pods, member.Name+" "+member.Place.String())
	}
	return pods
}

func TestExecutorMovesVirtualTimeAndThenObserves(t *testing.T) {
	add, advance := parse(t, "add a"), parse(t, "advance 59m")
	var got []observation.Outcome
	executeOn(t, time.Hour, func(e *Executor) {
		if now := time.Now(); now.Nanosecond() != 0 {
			t.Errorf("the script starts at %v, not on a whole second", now)
		}
		got = append(got, e.look(), takeAll(e, add), takeAll(e, advance), e.look(), e.wait(time.Minute))
	})
	for i, want := range []struct {
		now     time.Duration
		listing string
		replies int
	}{
		{0, "[]", 0},
		{model.Tick, "[a backoff]", 1},
		{59*time.Minute + 2*model.Tick, "[a backoff]", 1},
		{59*time.Minute + 2*model.Tick, "[a backoff]", 0},
		{time.Hour + 2*model.Tick, "[a active]", 0},
	} {
		if got[i].Now != want.now || fmt.Sprint(listed(got[i])) != want.listing || len(got[i].Replies) != want.replies {
			t.Errorf("outcome %d lists %q at %s with %d replies, want %+v", i, listed(got[i]), got[i].Now, len(got[i].Replies), want)
		}
	}
}

func TestABlockedPopIsCollectedOnceWithTheTimeAtWhichItReturned(t *testing.T) {
	steps := parse(t, "add a; pop wait")
	var blocked, returned, later observation.Outcome
	executeOn(t, time.Second, func(e *Executor) { blocked, returned, later = takeAll(e, steps), e.wait(time.Minute), e.look() })
	if blocked.Pop != nil || !blocked.After.Popping {
		t.Errorf("before the pod is active, the pop is %+v and Popping is %t", blocked.Pop, blocked.After.Popping)
	}
	if pop := returned.Pop; pop == nil || pop.At != time.Second || len(pop.Versions) != 1 || pop.Versions[0].Name != "a" {
		t.Errorf("got the pop %+v, want a at 1s", pop)
	}
	if later.Pop != nil || later.After.Popping || fmt.Sprint(listed(later)) != "[a in-flight]" {
		t.Errorf("afterwards, the pop is %+v and the listing is %q", later.Pop, listed(later))
	}
}

func TestExpensiveMetricsAreReadOnlyAfterAPodEntersAPool(t *testing.T) {
	add := parse(t, "add a")
	var read []bool
	_, queues := executeOn(t, time.Minute, func(e *Executor) {
		for _, outcome := range []observation.Outcome{e.wait(time.Second), takeAll(e, add), e.wait(time.Second), e.look(), e.wait(time.Minute)} {
			read = append(read, outcome.After.Incoming != nil)
		}
	})
	if !slices.Equal(read, []bool{false, true, false, false, true}) || queues[0].incomingReads.Load() != 2 {
		t.Errorf("the outcomes with the counter are %v, after %d reads", read, queues[0].incomingReads.Load())
	}
}

func TestAnErrorIsRepliedAndNothingIsObserved(t *testing.T) {
	steps := parse(t, "add a; delete a")
	var outcome observation.Outcome
	executeOn(t, 0, func(e *Executor) { outcome = takeAll(e, steps) })
	if reply := outcome.Replies[0]; reply.Op != trace.Delete || !errors.Is(reply.Err, errNoDelete) || outcome.After != nil {
		t.Errorf("got %+v", outcome)
	}
}

func TestAPanicEndsTheStepsAndIsInTheEnding(t *testing.T) {
	steps := parse(t, "add panic")
	ending, _ := executeOn(t, 0, func(e *Executor) {
		if outcome := takeAll(e, steps); outcome.After != nil || !e.over() {
			t.Errorf("after the panic, got %+v and over is %t", outcome, e.over())
		}
	})
	if ending.Panic == nil || ending.Panic.What != "panic: boom" {
		t.Errorf("got the ending %+v", ending)
	}
}

func TestEveryQueueIsClosedExactlyOnce(t *testing.T) {
	for text, want := range map[string][]int32{
		"add a": {1}, "add a; close": {1}, "add panic": {1}, "pop wait": {1}, "add a; restart": {1, 1}, "restart; close": {1, 1},
	} {
		steps := parse(t, text)
		ending, queues := executeOn(t, 0, func(e *Executor) { takeAll(e, steps) })
		var closes []int32
		for _, q := range queues {
			closes = append(closes, q.closes.Load())
		}
		if !slices.Equal(closes, want) || len(ending.Leaks) > 0 || ending.PopBlocked || ending.PopAtClose != (text == "pop wait") {
			t.Errorf("%s: the queues were closed %v times, want %v; the ending is %+v", text, closes, want, ending)
		}
	}
}

func TestARestartIsReportedAndTheNewQueueIsObserved(t *testing.T) {
	steps := parse(t, "add a; advance 1m; restart")
	var outcome observation.Outcome
	executeOn(t, time.Second, func(e *Executor) { outcome = takeAll(e, steps) })
	if !outcome.Restarted || fmt.Sprint(listed(outcome)) != "[a backoff]" {
		t.Errorf("Restarted is %t, and the listing is %q", outcome.Restarted, listed(outcome))
	}
}

func TestTheScriptDoesNotRunIfNewFails(t *testing.T) {
	tgt := target.Target{New: func(target.Config) (target.Queue, error) { return nil, errors.New("bad settings") }}
	if _, err := Execute(t, Setup{Target: tgt}, func(*Executor) { t.Error("the script ran") }); !errors.Is(err, ErrNoQueue) {
		t.Errorf("got %v", err)
	}
}

func TestRaceMakesEveryCallAfterTheDelay(t *testing.T) {
	calls := batchCalls{Delay: time.Second, Steps: parse(t, "add a; add b; pop wait").Steps}
	var outcome observation.Outcome
	_, queues := executeOn(t, 0, func(e *Executor) { outcome = e.race(calls) })
	if want := []observation.Reply{{Op: trace.Add}, {Op: trace.Add}, {Op: trace.Pop}}; !slices.Equal(outcome.Replies, want) {
		t.Errorf("got the replies %+v", outcome.Replies)
	}
	if outcome.Pop == nil || outcome.Pop.At != time.Second || outcome.Now != time.Second {
		t.Fatalf("got the pop %+v at %s", outcome.Pop, outcome.Now)
	}
	want := map[string]string{"a": "[a in-flight b active]", "b": "[a active b in-flight]"}[outcome.Pop.Versions[0].Name]
	if got := fmt.Sprint(listed(outcome)); got != want || queues[0].peeks.Load() != 1 {
		t.Errorf("got %s after %d calls of Peek, want %s after 1", got, queues[0].peeks.Load(), want)
	}
}

func TestRaceObservesNothingIfACallFails(t *testing.T) {
	before, calls := parse(t, "add a"), batchCalls{Steps: parse(t, "add b; delete a").Steps}
	var outcome observation.Outcome
	executeOn(t, 0, func(e *Executor) { takeAll(e, before); outcome = e.race(calls) })
	if outcome.Replies[0].Err != nil || !errors.Is(outcome.Replies[1].Err, errNoDelete) || outcome.After != nil {
		t.Errorf("got %+v", outcome)
	}
}

func TestTheLogKeepsTheFirstLinesOfEachStep(t *testing.T) {
	var log targetLog
	for i := range 2 * maxLogLines {
		log.add(fmt.Sprint(i))
	}
	if lines := log.take(); len(lines) != maxLogLines || lines[0] != "0" {
		t.Errorf("got %q", lines)
	}
	log.add("next")
	if lines := log.take(); !slices.Equal(lines, []string{"next"}) {
		t.Errorf("the next step has %q", lines)
	}
}
