package plugintest

import (
	"slices"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// maxDeliveries limits the writes that one call of deliver sends. Only a handler that answers its own write with a write reaches it.
const maxDeliveries = 300

// deliver sends every pending write that is not held back to its watches, one watch at a time, and then passes it to observe.
// It returns the number of writes.
func (in *instance) deliver(observe func(*write)) (delivered int) {
	in.waitUntilAtRest()
	var carried []event
	for ; delivered < maxDeliveries; delivered++ {
		next, watches := in.server.Next()
		if next == nil {
			break
		}
		change := in.writes.of(next)
		in.handlers.setCurrent(change)
		events := in.eventsOf(func() {
			for _, w := range watches {
				w.Show(next)
				in.waitUntilAtRest()
			}
		})
		if next.StartsRemoval() {
			carried = events // The two writes that remove a pod count as one deletion.
			continue
		}
		change.events, carried = slices.Concat(change.events, carried, events), nil
		// A write that was held back is returned by Next twice. Observe it the second time only if it has reached another watch.
		if len(watches) > 0 || !change.observed {
			change.observed = true
			observe(change)
		}
	}
	return delivered
}

// eventsOf calls a function that shows a change to the scheduler, and returns the cluster events that the change caused.
func (in *instance) eventsOf(show func()) []event {
	in.delivering.Store(true)
	defer in.delivering.Store(false)
	in.queue.takeEvents()
	show()
	return in.queue.takeEvents()
}

// waitUntilAtRest waits until every goroutine is blocked. A plugin may start an informer lazily, and poll for its sync with the
// queue's lock held. Virtual time stops while anything waits for a mutex, so sleep after each new watch to let the polling finish.
func (in *instance) waitUntilAtRest() {
	for synctest.Wait(); in.server.TakeNewPluginWatch(); synctest.Wait() {
		time.Sleep(time.Second)
	}
}

// lagging reports whether the scheduler or a plugin has yet to see some change, because of a lag step or a delivery in progress.
func (in *instance) lagging() bool {
	return in.delivering.Load() || in.handlers.behind() || slices.ContainsFunc(in.server.Pending(), func(w *apiserver.Write) bool {
		return w.Resource != (apiserver.Resource{})
	})
}
