package target_test

import (
	"slices"
	"testing"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/queueconform/queueconform/target"
)

// controller reconciles a fixed list of keys, and records what each reconcile returned. The key "gone" has no pod.
type controller struct {
	*target.Worker
	keys, results []string
}

func newController(keys ...string) *controller {
	c := &controller{keys: keys}
	lookup := func(name string) *v1.Pod {
		if name == "gone" {
			return nil
		}
		return &v1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}}
	}
	c.Worker = target.NewWorker(target.Config{Lookup: lookup}, c.processNext)
	return c
}

func (c *controller) processNext() bool {
	if len(c.keys) == 0 {
		return false
	}
	key := c.keys[0]
	c.keys = c.keys[1:]
	if failure := c.Reconcile(key); failure != nil {
		key += " rejected by " + failure.Plugins[0]
	}
	c.results = append(c.results, key)
	return true
}

func (c *controller) pop(t *testing.T, want string) *target.Attempt {
	t.Helper()
	attempt, err := c.Pop()
	if err != nil || attempt == nil || attempt.Pod.Name != want {
		t.Fatalf("Pop returned %v and %v, want an attempt of %s", attempt, err, want)
	}
	return attempt
}

func TestWorkerPassesTheEndOfEachAttemptToItsReconcile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newController("gone", "a", "b")
		a, b := c.pop(t, "a"), c.pop(t, "b")
		if err := b.Fail(target.Failure{Plugins: []string{"fit"}}); err != nil {
			t.Fatal(err)
		}
		a.Done()
		if want := []string{"gone", "b rejected by fit", "a"}; !slices.Equal(c.results, want) {
			t.Errorf("the reconciles returned %q, want %q", c.results, want)
		}
		if attempt, err := c.Pop(); attempt != nil || err != nil {
			t.Errorf("after the shutdown, Pop returned %v and %v", attempt, err)
		}
	})
}

func TestStoppingAWorkerEndsItsOpenAttempts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newController("a")
		c.pop(t, "a")
		c.Stop()
		synctest.Wait()
		if want := []string{"a"}; !slices.Equal(c.results, want) {
			t.Errorf("the reconciles returned %q, want %q", c.results, want)
		}
	})
}
