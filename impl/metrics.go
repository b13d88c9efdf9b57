package impl

import "github.com/prometheus/client_golang/prometheus"

// counts backs the metrics.
type counts struct {
	pending  [Bound + 1]int
	rejected []int
	incoming map[arrival]int
}

type arrival struct {
	pool Place
	why  EventKind
}

// move takes back what was counted for a pod, and counts it afresh in a place.
func (c *counts) move(p *pod, to Place, why EventKind) {
	c.pending[p.place]--
	for i := range p.counted.all() {
		c.rejected[i]--
	}
	if to != p.place && Active <= to && to <= Gated {
		// kube-scheduler's counter calls both parked pools unschedulable.
		c.incoming[arrival{min(to, Unschedulable), why}]++
	}
	p.place, p.counted = to, 0
	if to.queued() {
		p.counted = p.rejectors
	}
	c.pending[p.place]++
	for i := range p.counted.all() {
		c.rejected[i]++
	}
}

// Pending returns scheduler_pending_pods for a pool.
func (q *Queue) Pending(pool Place) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.counts.pending[pool]
}

// Rejected returns scheduler_unschedulable_pods for a plugin.
func (q *Queue) Rejected(plugin string) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	for i := range q.opts.Plugins {
		if q.opts.Plugins[i].Name == plugin {
			return q.counts.rejected[i]
		}
	}
	return 0
}

// Incoming returns scheduler_queue_incoming_pods_total for Active, Backoff or Unschedulable, summed over events.
func (q *Queue) Incoming(pool Place) (n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for a, count := range q.counts.incoming {
		if a.pool == pool {
			n += count
		}
	}
	return n
}

// InFlightEvents returns scheduler_inflight_events, summed over events.
func (q *Queue) InFlightEvents() (n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, count := range q.keptEvents() {
		n += count
	}
	return n
}

// keptEvents counts, by kind, the pops and events that open attempts keep alive.
func (q *Queue) keptEvents() map[EventKind]int {
	kept := map[EventKind]int{podPopped: len(q.flights)}
	seen := map[*logged]bool{}
	for _, f := range q.flights {
		for _, event := range f.updates {
			kept[event.Kind]++
		}
		for link := f.since.next; link != nil && !seen[link]; link = link.next {
			seen[link] = true
			kept[link.event.Kind]++
		}
	}
	return kept
}

var (
	pendingDesc = prometheus.NewDesc("scheduler_pending_pods",
		"Pods that wait in each pool.", []string{"queue"}, nil)
	rejectedDesc = prometheus.NewDesc("scheduler_unschedulable_pods",
		"Queued pods that each plugin rejected or gated.", []string{"plugin"}, nil)
	incomingDesc = prometheus.NewDesc("scheduler_queue_incoming_pods_total",
		"Pods that entered each pool, by cause.", []string{"queue", "event"}, nil)
	inFlightDesc = prometheus.NewDesc("scheduler_inflight_events",
		"Events kept for the attempts that are open.", []string{"event"}, nil)
)

// Describe implements prometheus.Collector.
func (q *Queue) Describe(descs chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{pendingDesc, rejectedDesc, incomingDesc, inFlightDesc} {
		descs <- desc
	}
}

// Collect implements prometheus.Collector.
func (q *Queue) Collect(metrics chan<- prometheus.Metric) {
	// Sending can block, so it waits until the lock is released.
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
	for i, n := range q.counts.rejected {
		add(rejectedDesc, prometheus.GaugeValue, n, q.opts.Plugins[i].Name)
	}
	for a, n := range q.counts.incoming {
		add(incomingDesc, prometheus.CounterValue, n, a.pool.String(), string(a.why))
	}
	for kind, n := range q.keptEvents() {
		add(inFlightDesc, prometheus.GaugeValue, n, string(kind))
	}
	return metrics
}
