package plugintest

import (
	"reflect"
	"slices"
	"sync"
	"time"

	apiruntime "k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/informers"
	coreinformers "k8s.io/client-go/informers/core"
	"k8s.io/client-go/informers/internalinterfaces"
	resourceinformers "k8s.io/client-go/informers/resource"
	schedulinginformers "k8s.io/client-go/informers/scheduling"
	storageinformers "k8s.io/client-go/informers/storage"
	"k8s.io/client-go/tools/cache"
)

// An informer calls each of its handlers on a separate goroutine, so in a real scheduler one handler can fall behind the others.
// This file lets the step "do lag-handler" delay the calls of some handlers, while the informer's cache stays up to date.

// handlerGroup names the handlers of one kind that the scheduler itself has registered, or those that its plugins have.
type handlerGroup struct {
	kind      string
	ofPlugins bool
}

// delayedCall is a call of a handler that has been held back, and the write that caused it.
type delayedCall struct {
	call  func()
	cause *write
}

// handlerLag holds back the calls of the handler groups that lag.
type handlerLag struct {
	mu      sync.Mutex
	lagging []handlerGroup
	delayed []delayedCall
	// current is the write that is being delivered.
	current *write
}

func (l *handlerLag) setCurrent(change *write) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.current = change
}

// hold returns false if the group lags already.
func (l *handlerLag) hold(group handlerGroup) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if slices.Contains(l.lagging, group) {
		return false
	}
	l.lagging = append(l.lagging, group)
	return true
}

func (l *handlerLag) holding() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.lagging) > 0
}

func (l *handlerLag) behind() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.delayed) > 0
}

// next removes and returns the oldest delayed call. Once none is left, it ends every lag and returns false.
func (l *handlerLag) next() (next delayedCall, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.delayed) == 0 {
		l.lagging = nil
		return next, false
	}
	next, l.delayed = l.delayed[0], l.delayed[1:]
	return next, true
}

// run calls a handler, or delays the call. group is called only while something lags, because it is slow.
func (l *handlerLag) run(group func() handlerGroup, call func()) {
	l.mu.Lock()
	lags := len(l.lagging) > 0 && slices.Contains(l.lagging, group())
	if lags {
		l.delayed = append(l.delayed, delayedCall{call, l.current})
	}
	l.mu.Unlock()
	if !lags {
		call()
	}
}

// laggingFactory is an informer factory whose handlers can lag, for the API groups that steps write.
type laggingFactory struct {
	informers.SharedInformerFactory
	lag *handlerLag
}

func (f laggingFactory) Core() coreinformers.Interface { return coreinformers.New(f, "", nil) }
func (f laggingFactory) Resource() resourceinformers.Interface {
	return resourceinformers.New(f, "", nil)
}
func (f laggingFactory) Scheduling() schedulinginformers.Interface {
	return schedulinginformers.New(f, "", nil)
}
func (f laggingFactory) Storage() storageinformers.Interface { return storageinformers.New(f, "", nil) }

func (f laggingFactory) InformerFor(o apiruntime.Object, construct internalinterfaces.NewInformerFunc) cache.SharedIndexInformer {
	return laggingInformer{f.SharedInformerFactory.InformerFor(o, construct), f.lag, reflect.TypeOf(o).Elem().Name()}
}

type laggingInformer struct {
	cache.SharedIndexInformer
	lag  *handlerLag
	kind string
}

func (i laggingInformer) AddEventHandler(handler cache.ResourceEventHandler) (cache.ResourceEventHandlerRegistration, error) {
	return i.SharedIndexInformer.AddEventHandler(i.wrap(handler))
}

func (i laggingInformer) AddEventHandlerWithResyncPeriod(handler cache.ResourceEventHandler, period time.Duration) (cache.ResourceEventHandlerRegistration, error) {
	return i.SharedIndexInformer.AddEventHandlerWithResyncPeriod(i.wrap(handler), period)
}

func (i laggingInformer) AddEventHandlerWithOptions(handler cache.ResourceEventHandler, options cache.HandlerOptions) (cache.ResourceEventHandlerRegistration, error) {
	return i.SharedIndexInformer.AddEventHandlerWithOptions(i.wrap(handler), options)
}

func (i laggingInformer) wrap(handler cache.ResourceEventHandler) cache.ResourceEventHandler {
	registeredBy := callers()
	group := sync.OnceValue(func() handlerGroup {
		return handlerGroup{i.kind, !registeredBy.include("k8s.io/kubernetes/pkg/scheduler.addAllEventHandlers")}
	})
	return cache.ResourceEventHandlerDetailedFuncs{
		AddFunc:    func(o any, initial bool) { i.lag.run(group, func() { handler.OnAdd(o, initial) }) },
		UpdateFunc: func(before, after any) { i.lag.run(group, func() { handler.OnUpdate(before, after) }) },
		DeleteFunc: func(o any) { i.lag.run(group, func() { handler.OnDelete(o) }) },
	}
}
