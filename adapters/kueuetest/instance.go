package kueuetest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlconfig "sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	config "sigs.k8s.io/kueue/apis/config/v1beta2"
	qcache "sigs.k8s.io/kueue/pkg/cache/queue"
	schdcache "sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/controller/core"
	"sigs.k8s.io/kueue/pkg/controller/core/indexer"
	"sigs.k8s.io/kueue/pkg/controller/tas"
	tasindexer "sigs.k8s.io/kueue/pkg/controller/tas/indexer"
	"sigs.k8s.io/kueue/pkg/metrics"
	"sigs.k8s.io/kueue/pkg/scheduler"
	"sigs.k8s.io/kueue/pkg/scheduler/preemption/expectations"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// instance is one process of Kueue. Only one may run at a time, because Kueue's metrics are global.
type instance struct {
	ctx    context.Context
	cancel context.CancelFunc
	// started is closed once the manager has started Kueue's controllers and scheduler.
	started <-chan struct{}
	// exited is closed once the manager has stopped.
	exited   chan struct{}
	cache    *schdcache.Cache
	queues   *qcache.Manager
	gauges   prometheus.Gatherer
	handlers *handlers
	pacer    *pacer
	faults   apiserver.Faults
	// client reaches the API server with no cache. It is for the stand-in job controller.
	client client.Client
}

// startOptions say how an instance starts. slow, if set, names a controller whose event handlers start late.
type startOptions struct {
	fairSharing   *config.FairSharing
	slow          string
	holdScheduler bool
}

// newInstance wires Kueue's parts together as its own main function does, and starts them.
func newInstance(a *api, server *apiserver.Server, options startOptions) (_ *instance, err error) {
	in := &instance{exited: make(chan struct{}), gauges: newGauges()}
	in.ctx, in.cancel = context.WithCancel(logr.NewContext(context.Background(), logr.Discard()))
	defer func() {
		if err != nil {
			in.cancel()
		}
	}()
	in.handlers, in.pacer = newHandlers(in.ctx.Done(), options.slow), &pacer{stopped: in.ctx.Done(), version: server.Version}
	if options.holdScheduler {
		in.pacer.beforeCycle.Hold()
	}
	mgr, err := manager.New(server.Config(), manager.Options{
		Scheme:         a.scheme,
		MapperProvider: func(*rest.Config, *http.Client) (meta.RESTMapper, error) { return a.mapper, nil },
		Cache:          cacheOptions(a, server),
		Metrics:        metricsserver.Options{BindAddress: "0"},
		Controller:     ctrlconfig.Controller{SkipNameValidation: ptr.To(true)},
		BaseContext:    func() context.Context { return in.ctx },
	})
	if err != nil {
		return nil, err
	}
	if in.client, err = client.New(server.Config(), client.Options{Scheme: a.scheme, Mapper: a.mapper}); err != nil {
		return nil, err
	}
	// An informer that starts on demand would sync while Kueue holds a lock, and virtual time cannot pass then.
	for _, kind := range watched {
		if _, err := mgr.GetCache().GetInformer(in.ctx, kind.example); err != nil {
			return nil, err
		}
	}
	if err := in.wire(quietManager{mgr, in.handlers}, configuration(options.fairSharing)); err != nil {
		return nil, err
	}
	in.started = mgr.Elected()
	go in.queues.CleanUpOnContext(in.ctx)
	go in.cache.CleanUpOnContext(in.ctx)
	go func() {
		defer close(in.exited)
		if err := mgr.Start(in.ctx); err != nil && in.ctx.Err() == nil {
			panic(fmt.Errorf("the manager of Kueue has exited: %w", err))
		}
	}()
	return in, nil
}

func configuration(fairSharing *config.FairSharing) *config.Configuration {
	cfg := &config.Configuration{Namespace: ptr.To(config.DefaultNamespace), FairSharing: fairSharing}
	cfg.Metrics.EnableClusterQueueResources = true
	cfg.Metrics.LocalQueueMetrics = &config.LocalQueueMetrics{Enable: true}
	return cfg
}

func (in *instance) wire(mgr manager.Manager, cfg *config.Configuration) error {
	localQueueMetrics, preemptions := metrics.NewLocalQueueMetricsConfig(cfg.Metrics.LocalQueueMetrics), expectations.New()
	in.cache = schdcache.New(mgr.GetClient(),
		schdcache.WithFairSharing(cfg.FairSharing != nil), schdcache.WithResourceMetrics(true), schdcache.WithLocalQueueMetrics(localQueueMetrics))
	requeuer := qcache.NewRequeuer()
	in.queues = qcache.NewManager(mgr.GetClient(), in.cache, requeuer, qcache.WithLocalQueueMetrics(localQueueMetrics), qcache.WithPreemptionExpectations(preemptions))
	if err := errors.Join(mgr.Add(requeuer), indexer.Setup(in.ctx, mgr.GetFieldIndexer()), tasindexer.SetupIndexes(in.ctx, mgr.GetFieldIndexer())); err != nil {
		return err
	}
	if name, err := core.SetupControllers(mgr, in.queues, in.cache, cfg, nil, preemptions, nil); err != nil {
		return fmt.Errorf("cannot set up Kueue's %s controller: %w", name, err)
	}
	if name, err := tas.SetupControllers(mgr, in.queues, in.cache, cfg, nil); err != nil {
		return fmt.Errorf("cannot set up Kueue's %s controller: %w", name, err)
	}
	s := scheduler.New(in.queues, in.cache, mgr.GetClient(), &record.FakeRecorder{},
		scheduler.WithFairSharing(cfg.FairSharing), scheduler.WithPreemptionExpectations(preemptions))
	return mgr.Add(manager.RunnableFunc(func(ctx context.Context) error { return s.Start(logr.NewContext(ctx, logr.New(in.pacer))) }))
}

func (in *instance) stop() {
	// Let the manager finish starting. If it is cancelled earlier, it busy-waits for its caches to sync. The sync needs virtual time
	// to pass, which the busy loop prevents, so the trace would hang.
	select {
	case <-in.started:
	case <-time.After(time.Minute):
	}
	in.cancel()
	<-in.exited
	// Kueue's own wake-up at shutdown takes no lock, so a scheduler that is just about to wait can miss it.
	synctest.Wait()
	in.queues.Broadcast()
	time.Sleep(time.Second) // Goroutines that the manager does not wait for must end before the next instance takes over the metrics.
}
