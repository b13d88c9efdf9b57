package impl

import "github.com/prometheus/client_golang/prometheus"

var (
	pendingDesc = prometheus.NewDesc("scheduler_pending_pods",
		"Pods that wait in each pool.", []string{"queue"}, nil)
	rejectedDesc = prometheus.NewDesc("scheduler_unschedulable_pods",
		"Queued pods that each plugin rejected or gated.", []string{"plugin"}, nil)
	incomingDesc = prometheus.NewDesc("scheduler_queue_incoming_pods_total",
		"Pods that entered each pool, by cause.", []string{"queue", "event"}, nil)
	inFlightDesc = prometheus.NewDesc("scheduler_inflight_events",
		"Events kept for the attempts that are open.", []string{"event"}, nil)
	entriesDesc = prometheus.NewDesc("scheduler_queued_entities",
		"Lone pods and groups that wait in each pool.", []string{"queue"}, nil)
	incomingEntriesDesc = prometheus.NewDesc("scheduler_queue_incoming_entities_total",
		"Lone pods and groups that entered each pool.", []string{"queue"}, nil)
	callsDesc = prometheus.NewDesc("scheduler_queue_plugin_calls_total",
		"Calls that the queue made to each plugin.", []string{"plugin", "function", "answer"}, nil)
)

// Describe implements prometheus.Collector.
func (q *Queue) Describe(descs chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{pendingDesc, rejectedDesc, incomingDesc, inFlightDesc, entriesDesc, incomingEntriesDesc, callsDesc} {
		descs <- desc
	}
}

// Collect implements prometheus.Collector.
func (q *Queue) Collect(metrics chan<- prometheus.Metric) {
	// Sending can block, so take a snapshot under the lock and send after releasing it.
	for _, metric := range q.snapshot() {
		metrics <- metric
	}
}

func (q *Queue) snapshot() (metrics []prometheus.Metric) {
	q.mu.Lock()
	defer q.mu.Unlock()
	add := func(desc *prometheus.Desc, kind prometheus.ValueType, n int, labels ...string) {
		metric, err := prometheus.NewConstMetric(desc, kind, float64(n), labels...)
		if err != nil {
			metric = prometheus.NewInvalidMetric(desc, err)
		}
		metrics = append(metrics, metric)
	}
	for pool := Active; pool <= Pending; pool++ {
		add(pendingDesc, prometheus.GaugeValue, q.counts.pending[pool], pool.String())
	}
	rejected := map[string]int{}
	for i, n := range q.counts.rejected {
		rejected[q.opts.Plugins[i].Name] += n
	}
	for plugin, n := range rejected {
		add(rejectedDesc, prometheus.GaugeValue, n, plugin)
	}
	for pool := Active; pool <= Gated; pool++ {
		add(entriesDesc, prometheus.GaugeValue, q.counts.entries[pool], pool.String())
		add(incomingEntriesDesc, prometheus.CounterValue, q.counts.incomingEntries[pool], pool.String())
	}
	for call, n := range q.counts.calls {
		add(callsDesc, prometheus.CounterValue, n, call.Plugin, call.Function, call.Answer)
	}
	for a, n := range q.counts.incoming {
		add(incomingDesc, prometheus.CounterValue, n, a.pool.String(), string(a.why))
	}
	for kind, n := range q.keptEvents() {
		add(inFlightDesc, prometheus.GaugeValue, n, string(kind))
	}
	return metrics
}
