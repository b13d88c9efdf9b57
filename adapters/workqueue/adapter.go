package workqueue

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/workqueue"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// adapter calls the queue in the same way as a controller's event handlers and workers.
type adapter struct {
	queue  workqueue.TypedRateLimitingInterface[string]
	config target.Config
}

// newAdapter uses only the per-key exponential backoff of client-go's default rate limiter. No rule covers its shared token bucket.
func newAdapter(newQueue Constructor, config target.Config) *adapter {
	gauges.Reset(depth)
	limiter := workqueue.NewTypedItemExponentialFailureRateLimiter[string](config.Settings.InitialBackoff, config.Settings.MaxBackoff)
	options := workqueue.TypedRateLimitingQueueConfig[string]{Name: "conformance", MetricsProvider: provider{}, Clock: config.Clock}
	return &adapter{newQueue(limiter, options), config}
}

func (a *adapter) Add(pod *v1.Pod) error       { a.queue.Add(pod.Name); return nil }
func (a *adapter) Update(_, pod *v1.Pod) error { return a.Add(pod) }
func (a *adapter) Delete(pod *v1.Pod) error    { return a.Add(pod) }
func (a *adapter) Close()                      { a.queue.ShutDown() }

// Notify adds the key of every pod, like the event handler for an object that all pods depend on.
func (a *adapter) Notify(target.Event) error {
	for _, pod := range a.config.Pods() {
		a.queue.Add(pod.Name)
	}
	return nil
}

func (a *adapter) Pop() (*target.Attempt, error) {
	for {
		key, shutdown := a.queue.Get()
		if shutdown {
			return nil, nil
		}
		if pod := a.config.Lookup(key); pod != nil {
			return &target.Attempt{
				Pod:  pod,
				Fail: func(target.Failure) error { a.retry(key); return nil },
				Done: func() { a.finish(key) },
			}, nil
		}
		a.finish(key)
	}
}

func (a *adapter) retry(key string) {
	a.queue.AddRateLimited(key)
	a.queue.Done(key)
}

func (a *adapter) finish(key string) {
	a.queue.Forget(key)
	a.queue.Done(key)
}

func (a *adapter) Pending() []target.Reading {
	return gauges.Read(gauges.Gauge{Metric: depth, Pool: trace.Active, Series: "depth"})
}

func (a *adapter) Peek() {
	a.queue.Len()
	a.Pending()
}
