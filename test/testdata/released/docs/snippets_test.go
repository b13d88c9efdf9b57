// Package docs holds the Go snippets and names that README.md and docs/*.md showed at commit 2106145.
package docs

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The snippets of docs/adapters.md. Its first adapter is in ../examples/keys.

func FuzzConform(f *testing.F) { fuzz.Run(f, myTarget) }

func (a adapter) Pending() []target.Reading {
	return gauges.Read(
		gauges.Gauge{Metric: pending, Labels: prometheus.Labels{"queue": "active"}, Pool: trace.Active},
		gauges.Gauge{Metric: pending, Labels: prometheus.Labels{"queue": "backoff"}, Pool: trace.Backoff},
	)
}

func (adapter) Counts(series target.Reading, pod model.Rank) bool {
	return series.Label == fmt.Sprint("priority=", pod.Priority)
}

var newestFirst = target.Traits{
	Compare: func(a, b model.Rank) int { return cmp.Compare(b.Stamp, a.Stamp) },
}

var myTarget = target.Target{New: newAdapter, Steps: []target.Step{
	{Form: "add-queue q1|q2 |strict", Weight: 4},
	{Form: "resync", Neutral: true},
}}

func (a adapter) Do(name string, words []string) (applied bool, err error) {
	switch {
	case name == "resync":
		return true, a.q.Resync()
	case a.q.HasQueue(words[0]):
		return false, nil
	default:
		return true, a.q.AddQueue(words[0], words[1] == "strict")
	}
}

// The snippet of docs/keys.md.

var keyTraits = target.Traits{Keys: &target.KeyTraits{Priority: model.HighestPriority, Parks: true}}

// The godoc example of package gauges, which had no example_test.go.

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
