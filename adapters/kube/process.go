package kube

import (
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/go-logr/logr"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apiserver/pkg/util/feature"
	logsapi "k8s.io/component-base/logs/api/v1"
	metricsfeatures "k8s.io/component-base/metrics/features"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The kube-scheduler binary registers the logging and metrics feature gates too, so a user's --feature-gates may name them.
func init() {
	utilruntime.Must(logsapi.AddFeatureGates(feature.DefaultMutableFeatureGate))
	utilruntime.Must(metricsfeatures.AddFeatureGates(feature.DefaultMutableFeatureGate))
}

// FeatureGates returns kube-scheduler's feature gates.
func FeatureGates() map[trace.Feature]target.FeatureGate {
	gates := map[trace.Feature]target.FeatureGate{}
	for name, spec := range feature.DefaultMutableFeatureGate.GetAll() {
		// AllAlpha and AllBeta would change other feature gates without the model knowing.
		if name != "AllAlpha" && name != "AllBeta" {
			gates[trace.Feature(name)] = target.FeatureGate{Default: spec.Default, Locked: spec.LockToDefault}
		}
	}
	return gates
}

// kube-scheduler keeps its feature gates, metrics and error handlers in global variables, so a process runs one queue at a time.
var (
	processOnce   sync.Once
	featuresInUse trace.Features
)

// PrepareProcess sets the global feature gates for one trace. The first call also silences klog and registers the scheduler's metrics.
func PrepareProcess(features trace.Features) error {
	processOnce.Do(func() {
		klog.SetLoggerWithOptions(logr.Discard(), klog.ContextualLogger(true))
		// One default error handler rate-limits by sleeping. It compares real time with virtual time, and so would sleep for years.
		utilruntime.ErrorHandlers = []utilruntime.ErrorHandler{
			func(ctx context.Context, err error, message string, _ ...any) {
				klog.FromContext(ctx).Error(err, message)
			},
		}
		metrics.Register()
	})
	if maps.Equal(features, featuresInUse) {
		return nil
	}
	featuresInUse = nil
	if err := feature.DefaultMutableFeatureGate.SetFromMap(WithDependencies(features)); err != nil {
		return err
	}
	featuresInUse = maps.Clone(features)
	return nil
}

// WithDependencies returns the given feature gates and their dependencies: TopologyAwareWorkloadScheduling follows CompositePodGroup.
func WithDependencies(features trace.Features) map[string]bool {
	gates := map[string]bool{}
	if on, exists := features[trace.CompositeGroups]; exists {
		gates["TopologyAwareWorkloadScheduling"] = on
	}
	for name, on := range features {
		gates[string(name)] = on
	}
	return gates
}

// NewLogger returns a logger that calls cfg.Yield at every log statement, which adds yield points to the queue without changing
// its source. It passes logged errors to cfg.Log, so that they appear in the report.
func NewLogger(cfg target.Config) klog.Logger { return logr.New(&sink{cfg.Yield, cfg.Log}) }

type sink struct {
	yield func()
	log   func(string)
}

func (s *sink) Enabled(int) bool {
	s.yield()
	return false
}

func (s *sink) Error(err error, message string, _ ...any) {
	if err != nil {
		message = fmt.Sprintf("%s: %v", message, err)
	}
	s.log(message)
}

func (s *sink) Init(logr.RuntimeInfo)          {}
func (s *sink) Info(int, string, ...any)       {}
func (s *sink) WithValues(...any) logr.LogSink { return s }
func (s *sink) WithName(string) logr.LogSink   { return s }
