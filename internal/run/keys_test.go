package run_test

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
)

// sweeper is a minimal queue of keys. Every two seconds it moves its failed pods out of backoff, one at a time.
type sweeper struct {
	config target.Config
	ready  chan string
	closed chan struct{}

	mu      sync.Mutex
	waiting []*v1.Pod
}

func sweeperTarget(order func(a, b *v1.Pod) int) target.Target {
	return target.Target{
		New: func(config target.Config) (target.Queue, error) {
			q := &sweeper{config: config, ready: make(chan string, 10), closed: make(chan struct{})}
			go q.sweep(order)
			return q, nil
		},
		Traits: target.Traits{Keys: &target.KeyTraits{Priority: model.LatestPriority, SweptTimers: true}},
	}
}

func (q *sweeper) sweep(order func(a, b *v1.Pod) int) {
	for ticks := time.Tick(2 * time.Second); ; {
		select {
		case <-q.closed:
			return
		case <-ticks:
		}
		q.mu.Lock()
		for _, pod := range slices.SortedFunc(slices.Values(q.waiting), order) {
			q.ready <- pod.Name
		}
		q.waiting = nil
		q.mu.Unlock()
	}
}

func (q *sweeper) Add(pod *v1.Pod) error { q.ready <- pod.Name; return nil }
func (*sweeper) Delete(*v1.Pod) error    { return nil }
func (q *sweeper) Close()                { close(q.closed) }

func (q *sweeper) Pop() (*target.Attempt, error) {
	for {
		select {
		case <-q.closed:
			return nil, nil
		case name := <-q.ready:
			if pod := q.config.Lookup(name); pod != nil {
				return &target.Attempt{Pod: pod, Fail: q.fail}, nil
			}
		}
	}
}

func (q *sweeper) fail(f target.Failure) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, f.Pod)
	return nil
}

func lowestFirst(a, b *v1.Pod) int  { return cmp.Compare(*a.Spec.Priority, *b.Spec.Priority) }
func highestFirst(a, b *v1.Pod) int { return lowestFirst(b, a) }

func TestAWaitingPopMustGetTheHighestPriorityKeyThatLeavesBackoff(t *testing.T) {
	const text = "add a;pop;add b priority=1;pop;fail a error;fail b error;pop wait;advance 3s"
	for want, order := range map[string]func(a, b *v1.Pod) int{"": highestFirst, "order/pop:out-of-turn": lowestFirst} {
		if got := ids(runText(t, sweeperTarget(order), text, run.Options{})); got != want {
			t.Errorf("want %q, got %q", want, got)
		}
	}
}

func TestAnAdapterMayDiscardTheKeysOfDeletedPods(t *testing.T) {
	for _, invariants := range []bool{false, true} {
		result := runText(t, sweeperTarget(highestFirst), "add a;add b;delete a;pop;done b", run.Options{Invariants: invariants})
		if len(result.Violations) > 0 || len(result.Idle) > 0 {
			t.Errorf("with invariants %t: %s, and the idle steps %v", invariants, ids(result), result.Idle)
		}
	}
}

type withdrawingSweeper struct{ target.Queue }

func (withdrawingSweeper) Withdraw(*v1.Pod) error { return nil }

func TestAQueueOfKeysLacksThePodCapabilities(t *testing.T) {
	tgt := sweeperTarget(highestFirst)
	if can := open(t, tgt).Info.Capabilities; can&(capability.Objects|capability.Parking|capability.Gates|capability.Hints|capability.Timeout) != 0 {
		t.Errorf("it has the capabilities %b", can)
	}
	construct := tgt.New
	tgt.New = func(config target.Config) (target.Queue, error) {
		q, err := construct(config)
		return withdrawingSweeper{q}, err
	}
	if _, err := run.New(t, tgt); err == nil || !strings.Contains(err.Error(), "target.Withdrawer") {
		t.Error(err)
	}
}
