package workqueue_test

import (
	"testing"

	"k8s.io/client-go/util/workqueue"

	adapter "github.com/queueconform/queueconform/adapters/workqueue"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

const retryTrace = `add a
add b
expect pending.active=2
pop
fail a error
expect pending.active=1
advance 1s
expect pending.active=2
pop
done b`

func violations(t *testing.T, construct adapter.Constructor) []check.Violation {
	t.Helper()
	tr, err := trace.Parse("retry", []byte(retryTrace))
	if err != nil {
		t.Fatal(err)
	}
	result, err := test.Open(t, adapter.Target(construct)).Run(t, tr, run.Options{})
	if err != nil || result.Skipped != "" {
		t.Fatalf("the trace did not run: %v %s", err, result.Skipped)
	}
	return result.Violations
}

func TestClientGosQueuePassesARetry(t *testing.T) {
	if got := violations(t, newQueue); len(got) > 0 {
		t.Errorf("want no violations, got %v", got)
	}
}

// noBackoff is a queue with a bug: it retries a failed key at once.
type noBackoff struct {
	workqueue.TypedRateLimitingInterface[string]
}

func (q noBackoff) AddRateLimited(key string) { q.Add(key) }

func TestAQueueThatSkipsBackoffFails(t *testing.T) {
	construct := func(l workqueue.TypedRateLimiter[string], c workqueue.TypedRateLimitingQueueConfig[string]) workqueue.TypedRateLimitingInterface[string] {
		return noBackoff{newQueue(l, c)}
	}
	if len(violations(t, construct)) == 0 {
		t.Error("want a violation, got none")
	}
}
