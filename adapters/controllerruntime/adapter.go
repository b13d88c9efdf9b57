package controllerruntime

import (
	"sync"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

const queueName = "conformance"

// adapter calls the queue like a controller whose event handlers give each request the priority of its pod.
type adapter struct {
	queue  priorityqueue.PriorityQueue[string]
	config target.Config
	// parkedUntil maps a key to the time.Time that its last RequeueAfter asked for.
	parkedUntil sync.Map
}

func newAdapter(newQueue Constructor, config target.Config) (target.Queue, error) {
	if err := resetDepth(config.Yield); err != nil {
		return nil, err
	}
	limiter := workqueue.NewTypedItemExponentialFailureRateLimiter[string](config.Settings.InitialBackoff, config.Settings.MaxBackoff)
	a := &adapter{queue: newQueue(queueName, limiter), config: config}
	if !isUpstream(a.queue) {
		return a, nil
	}
	if err := (lister{a}).checkFields(); err != nil {
		a.Close()
		return nil, err
	}
	return lister{a}, nil
}

func withPriority(priority int) (options priorityqueue.AddOpts) {
	switch field := any(&options.Priority).(type) {
	case *int: // Priority is an int up to v0.21, and a pointer from v0.22.
		*field = priority
	case **int:
		*field = &priority
	}
	return options
}

func (a *adapter) Add(pod *v1.Pod) error {
	a.queue.AddWithOpts(withPriority(int(*pod.Spec.Priority)), pod.Name)
	return nil
}

func (a *adapter) Update(_, pod *v1.Pod) error { return a.Add(pod) }
func (a *adapter) Delete(pod *v1.Pod) error    { return a.Add(pod) }
func (a *adapter) Close()                      { a.queue.ShutDown() }

// Activate and ActivateAll add keys as AddRateLimited does, and all in one call.
func (a *adapter) Activate(pod *v1.Pod) error { return a.ActivateAll([]*v1.Pod{pod}) }

func (a *adapter) ActivateAll(pods []*v1.Pod) error {
	var keys []string
	for _, pod := range pods {
		keys = append(keys, pod.Name)
	}
	options := withPriority(0)
	options.RateLimited = true
	a.queue.AddWithOpts(options, keys...)
	return nil
}

// priorityOf describes the priorities that the adapter passes to the queue.
func priorityOf(step trace.Op, usual int32) int32 {
	if step == trace.Activate {
		return 0
	}
	return usual
}

// Notify adds the key of every pod, like the event handler for an object that all pods depend on.
func (a *adapter) Notify(target.Event) error {
	for _, pod := range a.config.Pods() {
		if err := a.Add(pod); err != nil {
			return err
		}
	}
	return nil
}

func (a *adapter) Pop() (*target.Attempt, error) {
	for {
		key, priority, shutdown := a.queue.GetWithPriority()
		if shutdown {
			return nil, nil
		}
		if pod := a.config.Lookup(key); pod != nil {
			return &target.Attempt{
				Pod:  pod,
				Fail: func(f target.Failure) error { a.retry(key, priority, f); return nil },
				Done: func() { a.finish(key) },
			}, nil
		}
		a.finish(key)
	}
}

// retry treats a failure with an error as a Reconcile that returned an error, and a rejection as a Reconcile that set RequeueAfter.
func (a *adapter) retry(key string, priority int, f target.Failure) {
	options := withPriority(priority)
	if len(f.Plugins) == 0 {
		options.RateLimited = true
	} else {
		a.queue.Forget(key)
		options.After = a.config.Settings.MaxUnschedulable
		a.parkedUntil.Store(key, time.Now().Add(options.After))
	}
	a.queue.AddWithOpts(options, key)
	a.queue.Done(key)
}

func (a *adapter) finish(key string) {
	a.queue.Forget(key)
	a.queue.Done(key)
}
