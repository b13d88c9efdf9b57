package gauges_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func newDepth() *prometheus.GaugeVec {
	return prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "depth"}, []string{"name", "priority"})
}

func Example() {
	depth := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "depth"}, []string{"name", "priority"})
	depth.WithLabelValues("mine", "0").Set(2)
	depth.WithLabelValues("mine", "5").Set(1)
	depth.WithLabelValues("another", "0").Set(7)

	for _, r := range gauges.Read(gauges.Gauge{Metric: depth, Labels: prometheus.Labels{"name": "mine"}, Pool: trace.Active}) {
		fmt.Println(r.Pool, r.Label, r.Value)
	}
	// Output:
	// active priority=0 2
	// active priority=5 1
}

func TestAGaugeWithNoSeriesReadsZero(t *testing.T) {
	depth, lone := newDepth(), prometheus.NewGauge(prometheus.GaugeOpts{Name: "lone"})
	depth.WithLabelValues("mine", "").Set(-1)
	lone.Set(3)
	all := []gauges.Gauge{
		{Metric: depth, Labels: prometheus.Labels{"name": "mine"}, Pool: trace.Active},
		{Metric: lone, Pool: trace.Backoff, Series: "lone"},
	}
	want := []target.Reading{{Pool: trace.Active, Value: -1}, {Series: "lone", Pool: trace.Backoff, Value: 3}}
	if diff := cmp.Diff(want, gauges.Read(all...)); diff != "" {
		t.Error(diff)
	}
	gauges.Reset(depth, lone)
	want[0].Value, want[1].Value = 0, 0
	if diff := cmp.Diff(want, gauges.Read(all...)); diff != "" {
		t.Error("after a reset:", diff)
	}
}

func TestSumAddsTheSeriesThatMatch(t *testing.T) {
	incoming := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "incoming"}, []string{"queue", "event"})
	for i := range 100 {
		incoming.WithLabelValues("active", fmt.Sprint(i)).Add(2)
	}
	incoming.WithLabelValues("backoff", "0").Inc()
	for want, labels := range map[float64]prometheus.Labels{201: nil, 200: {"queue": "active"}, 3: {"event": "0"}, 0: {"pool": "active"}} {
		if got := gauges.Sum(incoming, labels); got != want {
			t.Errorf("%v: want %v, got %v", labels, want, got)
		}
	}
}

func TestFindReturnsARegisteredMetricOrSaysWhyNot(t *testing.T) {
	registry, inner, depth := prometheus.NewRegistry(), prometheus.NewRegistry(), newDepth()
	inner.MustRegister(prometheus.NewGauge(prometheus.GaugeOpts{Name: "one"}), prometheus.NewGauge(prometheus.GaugeOpts{Name: "two"}))
	registry.MustRegister(depth, inner, prometheus.NewGauge(prometheus.GaugeOpts{Name: "depth_max"}))
	if got, err := gauges.Find(registry, "depth"); got != depth {
		t.Error(got, err)
	}
	for name, want := range map[string]string{"dept": "no metric is registered as dept", "one": "together with other metrics"} {
		if _, err := gauges.Find(registry, name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %v", name, want, err)
		}
	}
	if _, err := gauges.Find(prometheus.WrapRegistererWithPrefix("x_", registry), "depth"); err == nil {
		t.Error("got no error for a wrapped registry, which cannot list its metrics")
	}
}

// wrappedGauge imitates the Gauge of k8s.io/component-base, which has only some of the methods of prometheus.Gauge.
type wrappedGauge struct {
	prometheus.Collector
	set func(float64)
}

func (g wrappedGauge) Set(value float64) { g.set(value) }

func TestResetZeroesAWrappedGauge(t *testing.T) {
	inner := prometheus.NewGauge(prometheus.GaugeOpts{Name: "wrapped"})
	wrapped := wrappedGauge{inner, inner.Set}
	wrapped.Set(3)
	before := gauges.Sum(wrapped, nil)
	gauges.Reset(wrapped)
	if after := gauges.Sum(wrapped, nil); before != 3 || after != 0 {
		t.Errorf("the gauge reads %v before the reset and %v after, want 3 and 0", before, after)
	}
}
