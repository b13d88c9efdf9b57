package kueuetest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/queueconform/queueconform/adapters/objects"
)

// Kueue's event handlers update its caches. An informer calls each handler on a separate goroutine, in no fixed order.
// This file gives the handlers a fixed order, so that a trace replays, and lets a step change that order.

// controllerNames are the words by which steps name Kueue's controllers. Each but the last is also the step of the controller's kind.
var controllerNames = []string{workloads.Step, clusterQueues.Step, localQueues.Step, cohorts.Step, flavors.Step, "tas"}

// controllerOf returns the name of the controller that has the given set-up function, or "".
func controllerOf(function string) string {
	for i, part := range []string{"(*WorkloadReconciler)", "(*ClusterQueueReconciler)", "(*LocalQueueReconciler)", "(*CohortReconciler)", "(*ResourceFlavorReconciler)", "/tas."} {
		if strings.Contains(function, part) {
			return controllerNames[i]
		}
	}
	return ""
}

// handlers delays the event handlers of one instance.
type handlers struct {
	stopped <-chan struct{}
	// latches holds a latch for each of the controllerNames, and for "".
	latches map[string]*objects.Latch
	// The handlers of the controller slow do not run before slowUntil.
	slow      string
	slowUntil time.Time
	// watches counts the watches that controllers have set up. found holds the names of those controllers.
	watches int
	found   map[string]bool
}

func newHandlers(stopped <-chan struct{}, slow string) *handlers {
	h := &handlers{stopped: stopped, latches: map[string]*objects.Latch{"": {}}, found: map[string]bool{}, slow: slow, slowUntil: time.Now().Add(time.Second)}
	for _, name := range controllerNames {
		h.latches[name] = &objects.Latch{}
	}
	return h
}

func (h *handlers) holding() bool {
	for _, latch := range h.latches {
		if latch.Holding() {
			return true
		}
	}
	return false
}

func (h *handlers) release() {
	for _, latch := range h.latches {
		latch.Release()
	}
}

// quietManager is a manager that records no events, and whose controllers' handlers can be delayed.
type quietManager struct {
	manager.Manager
	handlers *handlers
}

func (quietManager) GetEventRecorderFor(string) record.EventRecorder { return &record.FakeRecorder{} }

// GetCache is called once for each watch of a controller, from that controller's set-up function.
func (m quietManager) GetCache() cache.Cache {
	h, controller := m.handlers, ""
	if callers := kueueCallers(); len(callers) > 0 {
		controller = controllerOf(callers[0].Function)
	}
	h.watches++
	h.found[controller] = true
	// No two handlers wake at the same instant, because virtual time would then run them in a random order.
	delay := 50*time.Microsecond + time.Duration(h.watches)*1009*time.Nanosecond
	return delayingCache{m.Manager.GetCache(), func() {
		if controller == h.slow && controller != "" {
			time.Sleep(time.Until(h.slowUntil))
		}
		h.latches[controller].Pause(h.stopped)
		time.Sleep(delay)
	}}
}

// delayingCache and delayingInformer call wait before each call of a handler that was added through them.
type (
	delayingCache struct {
		cache.Cache
		wait func()
	}
	delayingInformer struct {
		cache.Informer
		wait func()
	}
)

func (c delayingCache) GetInformer(ctx context.Context, o client.Object, options ...cache.InformerGetOption) (cache.Informer, error) {
	informer, err := c.Cache.GetInformer(ctx, o, options...)
	return delayingInformer{informer, c.wait}, err
}

func (i delayingInformer) AddEventHandlerWithOptions(handler toolscache.ResourceEventHandler, options toolscache.HandlerOptions) (toolscache.ResourceEventHandlerRegistration, error) {
	// An informer gives a new handler its objects in the order of a map. Give the handler the same objects by name instead.
	sorted := i.Informer.(toolscache.SharedInformer).GetStore().List()
	slices.SortFunc(sorted, func(a, b any) int {
		return cmp.Compare(client.ObjectKeyFromObject(a.(client.Object)).String(), client.ObjectKeyFromObject(b.(client.Object)).String())
	})
	return i.Informer.AddEventHandlerWithOptions(toolscache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(o any, initial bool) {
			if i.wait(); initial && len(sorted) > 0 {
				o, sorted = sorted[0], sorted[1:]
			}
			handler.OnAdd(o, initial)
		},
		UpdateFunc: func(before, after any) { i.wait(); handler.OnUpdate(before, after) },
		DeleteFunc: func(o any) { i.wait(); handler.OnDelete(o) },
	}, options)
}
