package test_test

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

// plainQueue has no gates, hints or timeout. It behaves as the traits in policy say.
type plainQueue struct {
	policy target.Traits
	config target.Config
	// overwrites is a bug: a deleted pod that is handed back replaces a new pod of the same name.
	overwrites bool

	mu      sync.Mutex
	changed sync.Cond
	entries []*plainEntry
	events  int
	closed  bool
}

type plainEntry struct {
	pod              *v1.Pod
	stamp, readyAt   time.Time
	parked           bool
	attempts, errors int
	rejections       int
}

func (e *plainEntry) place() trace.Place {
	switch {
	case e.parked:
		return trace.Unschedulable
	case time.Now().Before(e.readyAt):
		return trace.Backoff
	default:
		return trace.Active
	}
}

func (q *plainQueue) change(f func()) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	f()
	q.changed.Broadcast()
	return nil
}

func (q *plainQueue) remove(name string) {
	q.entries = slices.DeleteFunc(q.entries, func(e *plainEntry) bool { return e.pod.Name == name })
}

func (q *plainQueue) Add(pod *v1.Pod) error {
	return q.change(func() {
		q.remove(pod.Name)
		q.entries = append(q.entries, &plainEntry{pod: pod, stamp: time.Now()})
	})
}

func (q *plainQueue) Delete(pod *v1.Pod) error { return q.change(func() { q.remove(pod.Name) }) }
func (q *plainQueue) Close()                   { _ = q.change(func() { q.closed = true }) }

func (q *plainQueue) Notify(target.Event) error {
	return q.change(func() {
		q.events++
		for _, e := range q.entries {
			e.parked = false
		}
	})
}

func (q *plainQueue) List() (members []target.Member) {
	for _, e := range q.entries {
		members = append(members, target.Member{Name: e.pod.Name, Place: e.place(), Generation: e.pod.Generation})
	}
	return members
}

func (q *plainQueue) Pop() (*target.Attempt, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for !q.closed {
		active := slices.DeleteFunc(slices.Clone(q.entries), func(e *plainEntry) bool { return e.place() != trace.Active })
		if len(active) == 0 {
			q.changed.Wait()
			continue
		}
		e, events := slices.MinFunc(active, func(a, b *plainEntry) int {
			return cmp.Or(cmp.Compare(*b.pod.Spec.Priority, *a.pod.Spec.Priority), a.stamp.Compare(b.stamp))
		}), q.events
		q.remove(e.pod.Name)
		if latest := q.config.Lookup(e.pod.Name); latest != nil && latest.UID == e.pod.UID {
			return &target.Attempt{Pod: e.pod, Fail: func(f target.Failure) error { return q.change(func() { q.fail(e, f, events) }) }}, nil
		}
	}
	return nil, nil
}

func (q *plainQueue) fail(e *plainEntry, f target.Failure, eventsAtPop int) {
	if latest := q.config.Lookup(e.pod.Name); latest != nil && latest.UID != e.pod.UID && !q.overwrites {
		return
	}
	erred, settings := len(f.Plugins) == 0 || q.policy.NoParking, q.config.Settings
	if e.attempts, e.errors = e.attempts+1, e.errors+1; !erred {
		e.errors, e.rejections = 0, e.rejections+1
	}
	backoff := model.Doubled(settings.InitialBackoff, cmp.Or(e.errors, e.rejections), settings.MaxBackoff)
	if q.policy.Backoff != nil {
		backoff = time.Duration(e.attempts) * settings.InitialBackoff
	}
	e.stamp, e.readyAt, e.parked = time.Now(), time.Now().Add(backoff), (!erred || q.policy.ErrorsPark) && q.events == eventsAtPop
	time.AfterFunc(backoff, func() { _ = q.change(func() {}) })
	q.remove(e.pod.Name)
	q.entries = append(q.entries, e)
}

func plainTarget(policy, declared target.Traits, overwrites bool) target.Target {
	declared.NoGates, declared.NoHints, declared.NoTimeout = true, true, true
	return target.Target{Traits: declared, New: func(config target.Config) (target.Queue, error) {
		q := &plainQueue{policy: policy, config: config, overwrites: overwrites}
		q.changed.L = &q.mu
		return q, nil
	}}
}

// firstViolation returns the id and the trace of the first violation in 400 random traces, and how often a word was in those traces.
func firstViolation(t *testing.T, tgt target.Target, scope capability.Scope, word string) (found string, count int) {
	runner := test.Open(t, tgt)
	generator, source := generate.New(runner.Info, scope), generate.Seeded(1, 0)
	for range 400 {
		tr := generator.Trace(source)
		result, err := runner.Run(t, tr, run.Options{Without: scope.Without})
		if err != nil {
			t.Fatal(err)
		}
		if count += strings.Count(tr.String(), word); len(result.Violations) > 0 {
			return result.Violations[0].ID + "\n" + result.Violations[0].Trace.String(), count
		}
	}
	return "", count
}

func TestAQueuePassesOnlyWithTheTraitsThatDescribeIt(t *testing.T) {
	linear := func(f model.Failures, s trace.Settings) time.Duration {
		return time.Duration(f.Attempts) * s.InitialBackoff
	}
	for name, policy := range map[string]target.Traits{
		"NoPending":  {NoPending: true},
		"ErrorsPark": {NoPending: true, ErrorsPark: true},
		"NoParking":  {NoParking: true},
		"Backoff":    {NoPending: true, Backoff: linear},
	} {
		t.Run(name, func(t *testing.T) {
			if found, _ := firstViolation(t, plainTarget(policy, policy, false), capability.Scope{}, ""); found != "" {
				t.Errorf("with the trait: %s", found)
			}
			if found, _ := firstViolation(t, plainTarget(policy, target.Traits{NoPending: name != "NoPending"}, false), capability.Scope{}, ""); found == "" {
				t.Error("the queue passes without the trait too")
			}
		})
	}
}

func TestFailsDeletedFindsAPodThatItsPredecessorReplaces(t *testing.T) {
	for _, c := range []struct {
		declared, overwrites bool
		want                 string
	}{{true, false, ""}, {false, true, ""}, {true, true, "membership/one-place:lost"}} {
		found, _ := firstViolation(t, plainTarget(target.Traits{}, target.Traits{NoPending: true, FailsDeleted: c.declared}, c.overwrites), capability.Scope{}, "")
		if id, _, _ := strings.Cut(found, "\n"); id != c.want {
			t.Errorf("%+v: got %s", c, found)
		}
	}
}

func TestWithoutLeavesOutOneOption(t *testing.T) {
	scope := capability.Scope{Without: capability.Without{"fail:error"}}
	found, rejections := firstViolation(t, plainTarget(target.Traits{ErrorsPark: true}, target.Traits{NoPending: true}, false), scope, " fit")
	if found != "" || rejections == 0 {
		t.Errorf("%d rejections, and %s", rejections, found)
	}
}

type groupingQueue interface {
	target.Queue
	target.Lister
	target.Updater
	target.Notifier
	target.Grouper
}

// inOneCall holds back the failures of a group's members until the group's attempt ends.
type inOneCall struct{ groupingQueue }

func (q inOneCall) Pop() (*target.Attempt, error) {
	attempt, err := q.groupingQueue.Pop()
	if attempt == nil || attempt.End == nil {
		return attempt, err
	}
	var later []func() error
	for _, member := range attempt.Members {
		fail := member.Fail
		member.Fail = func(f target.Failure) error {
			later = append(later, func() error { return fail(f) })
			return nil
		}
	}
	end := attempt.End
	attempt.End = func(outcome trace.Outcome) error {
		for _, fail := range later {
			err = cmp.Or(err, fail())
		}
		return cmp.Or(err, end(outcome))
	}
	return attempt, err
}

func TestAGroupCanBeHandedBackInOneCall(t *testing.T) {
	scope := capability.Scope{Features: trace.Features{trace.GenericWorkload: true}}
	for _, declared := range []bool{true, false} {
		tgt := impl.Target()
		newQueue := tgt.New
		tgt.Traits.GroupsEndInOneCall = declared
		tgt.New = func(config target.Config) (target.Queue, error) {
			q, err := newQueue(config)
			return inOneCall{q.(groupingQueue)}, err
		}
		if found, ends := firstViolation(t, tgt, scope, "end-group"); (found == "") != declared || declared && ends < 100 {
			t.Errorf("declared is %t: %d groups ended, and %s", declared, ends, found)
		}
	}
}
