package run_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// requeuer is a queue of keys. Like a controller's event handlers, its adapter adds a key again on every event and update.
type requeuer struct {
	config target.Config
	// delay is how long a failed key waits, and pool is where the key is listed while it waits.
	delay time.Duration
	pool  trace.Place
	due   map[string]time.Time
}

func (q *requeuer) Add(pod *v1.Pod) error       { q.due[pod.Name] = time.Now(); return nil }
func (q *requeuer) Update(_, pod *v1.Pod) error { return q.Add(pod) }
func (q *requeuer) Activate(pod *v1.Pod) error  { return q.Add(pod) }
func (q *requeuer) Delete(pod *v1.Pod) error    { delete(q.due, pod.Name); return nil }
func (*requeuer) Close()                        {}

func (q *requeuer) Notify(target.Event) error {
	for _, pod := range q.config.Pods() {
		q.due[pod.Name] = time.Now()
	}
	return nil
}

func (q *requeuer) Pop() (*target.Attempt, error) {
	for _, name := range slices.Sorted(maps.Keys(q.due)) {
		if !q.due[name].After(time.Now()) {
			delete(q.due, name)
			fail := func(target.Failure) error { q.due[name] = time.Now().Add(q.delay); return nil }
			return &target.Attempt{Pod: q.config.Lookup(name), Fail: fail}, nil
		}
	}
	return nil, nil
}

type listingRequeuer struct{ *requeuer }

func (q listingRequeuer) List() (members []target.Member) {
	for name, due := range q.due {
		member := target.Member{Name: name, Place: trace.Active}
		if due.After(time.Now()) {
			member.Place = q.pool
		}
		members = append(members, member)
	}
	return members
}

// The drain sends events, which make requeuer add every key again. That must not hide a queue that never retries by itself.
func TestInvariantsDrainFindsAQueueThatNeverRetries(t *testing.T) {
	const never, stuck = 1000 * time.Hour, "liveness/drain:stuck"
	for name, c := range map[string]struct {
		delay  time.Duration
		pool   trace.Place
		traits target.Traits
		want   string
	}{
		"it retries":                     {delay: 10 * time.Minute},
		"it never retries":               {delay: never, want: stuck},
		"it declares Keys":               {delay: never, traits: target.Traits{Keys: &target.KeyTraits{}}, want: stuck},
		"it declares NoTimeout":          {delay: never, traits: target.Traits{NoTimeout: true}},
		"it lists the pod as parked":     {delay: never, pool: trace.Unschedulable},
		"it lists an endless backoff":    {delay: never, pool: trace.Backoff, want: stuck},
		"it lists a backoff with an end": {delay: time.Minute, pool: trace.Backoff},
	} {
		tgt := target.Target{Traits: c.traits, New: func(config target.Config) (target.Queue, error) {
			q := &requeuer{config: config, delay: c.delay, pool: c.pool, due: map[string]time.Time{}}
			if c.pool != trace.Gone {
				return listingRequeuer{q}, nil
			}
			return q, nil
		}}
		for _, failure := range []string{"fit", "error"} {
			result := runText(t, tgt, "add a; pop; fail a "+failure, run.Options{Invariants: true})
			if got := ids(result); got != c.want || result.Skipped != "" {
				t.Errorf("%s, after %s: want %q, got %q %s", name, failure, c.want, got, result.Skipped)
			} else if got != "" && !strings.Contains(result.Violations[0].Details, "NoTimeout") {
				t.Errorf("%s: the finding gives no advice: %q", name, result.Violations[0].Details)
			}
		}
	}
}
