package impl_test

// The suite itself checks the queue's behaviour, in adapters/impl. These tests cover what a trace cannot express.

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/queueconform/queueconform/impl"
)

func pod(namespace, name string) *v1.Pod {
	return &v1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: types.UID(namespace + name)}}
}

func options() impl.Options {
	opts := impl.DefaultOptions()
	always := func(*v1.Pod, metav1.Object) (bool, error) { return true, nil }
	// The backoff is long enough that it never ends during a test that uses the real clock.
	opts.InitialBackoff, opts.MaxBackoff = time.Minute, time.Minute
	opts.Plugins = []impl.Plugin{{Name: "fit", Hints: map[impl.EventKind]impl.Hint{"NodeAdd": always}}}
	return opts
}

func open(t *testing.T, opts impl.Options) *impl.Queue {
	t.Helper()
	q, err := impl.New(opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(q.Close)
	return q
}

func pop(t *testing.T, q *impl.Queue) *v1.Pod {
	t.Helper()
	attempt, err := q.Pop(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return attempt.Pods[0]
}

func TestPopHonoursItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, err := open(t, options()).Pop(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want the context's error", err)
		}
	})
}

func TestSeveralPoppersAreAllServed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := open(t, options())
		errs := make(chan error)
		for range 3 {
			go func() {
				_, err := q.Pop(t.Context())
				errs <- err
			}()
		}
		synctest.Wait()
		q.Set(pod("one", "a"))
		q.Set(pod("two", "a"))
		if err := errors.Join(<-errs, <-errs); err != nil {
			t.Fatal(err)
		}
		if q.Close(); !errors.Is(<-errs, impl.ErrClosed) {
			t.Error("Close did not release the last popper")
		}
	})
}

func TestTimersFollowTheGivenClock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		opts, clock := options(), clocktesting.NewFakeClock(time.Now())
		opts.Clock = clock
		q := open(t, opts)
		q.Set(pod("default", "a"))
		if err := q.Fail(pop(t, q).UID, impl.Failure{}); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Hour)
		waiting := q.Pending(impl.Backoff)
		clock.Step(time.Minute + time.Second)
		if synctest.Wait(); waiting != 1 || q.Pending(impl.Active) != 1 {
			t.Errorf("%d in backoff before the clock moved and %d active after, want 1 and 1", waiting, q.Pending(impl.Active))
		}
	})
}

func TestBadCallsChangeNothing(t *testing.T) {
	q := open(t, options())
	q.Set(pod("default", "a"))
	a := pop(t, q)
	for want, err := range map[string]error{
		`no plugin is named "fitt"`: q.Fail(a.UID, impl.Failure{Plugins: []string{"fitt"}}),
		"UID b has no open attempt": q.Fail("b", impl.Failure{}),
		"in-flight, not assumed":    q.BindingFailed(a),
		"/g has no open attempt":    q.EndGroup(types.NamespacedName{Name: "g"}, impl.Scheduled),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if len(q.InFlight()) != 1 {
		t.Error("the attempt was lost")
	}
	if _, err := impl.New(impl.Options{}); err == nil {
		t.Error("zero options were accepted")
	}
}

func TestCollector(t *testing.T) {
	q := open(t, options())
	q.Set(pod("default", "a"))
	q.Set(pod("default", "b"))
	if err := q.Fail(pop(t, q).UID, impl.Failure{Plugins: []string{"fit"}}); err != nil {
		t.Fatal(err)
	}
	pop(t, q)
	q.Notify(impl.Event{Kind: "NodeAdd"})
	const want = `
# HELP scheduler_inflight_events Events kept for the attempts that are open.
# TYPE scheduler_inflight_events gauge
scheduler_inflight_events{event="NodeAdd"} 1
scheduler_inflight_events{event="Pop"} 1
# HELP scheduler_pending_pods Pods that wait in each pool.
# TYPE scheduler_pending_pods gauge
scheduler_pending_pods{queue="active"} 0
scheduler_pending_pods{queue="backoff"} 1
scheduler_pending_pods{queue="gated"} 0
scheduler_pending_pods{queue="incomplete"} 0
scheduler_pending_pods{queue="pending"} 0
scheduler_pending_pods{queue="unschedulable"} 0
# HELP scheduler_queue_incoming_entities_total Lone pods and groups that entered each pool.
# TYPE scheduler_queue_incoming_entities_total counter
scheduler_queue_incoming_entities_total{queue="active"} 2
scheduler_queue_incoming_entities_total{queue="backoff"} 1
scheduler_queue_incoming_entities_total{queue="gated"} 0
scheduler_queue_incoming_entities_total{queue="unschedulable"} 1
# HELP scheduler_queue_plugin_calls_total Calls that the queue made to each plugin.
# TYPE scheduler_queue_plugin_calls_total counter
scheduler_queue_plugin_calls_total{answer="yes",function="Hint",plugin="fit"} 1
# HELP scheduler_queued_entities Lone pods and groups that wait in each pool.
# TYPE scheduler_queued_entities gauge
scheduler_queued_entities{queue="active"} 0
scheduler_queued_entities{queue="backoff"} 1
scheduler_queued_entities{queue="gated"} 0
scheduler_queued_entities{queue="unschedulable"} 0
# HELP scheduler_queue_incoming_pods_total Pods that entered each pool, by cause.
# TYPE scheduler_queue_incoming_pods_total counter
scheduler_queue_incoming_pods_total{event="NodeAdd",queue="backoff"} 1
scheduler_queue_incoming_pods_total{event="PodAdd",queue="active"} 2
scheduler_queue_incoming_pods_total{event="ScheduleAttemptFailure",queue="unschedulable"} 1
# HELP scheduler_unschedulable_pods Queued pods that each plugin rejected or gated.
# TYPE scheduler_unschedulable_pods gauge
scheduler_unschedulable_pods{plugin="fit"} 1
`
	if err := testutil.CollectAndCompare(q, strings.NewReader(want)); err != nil {
		t.Error(err)
	}
}
