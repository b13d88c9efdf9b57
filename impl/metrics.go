package impl

import (
	"maps"

	"k8s.io/apimachinery/pkg/types"
)

// counts holds the values of the metrics.
type counts struct {
	pending  [Bound + 1]int
	rejected []int
	incoming map[arrival]int
	// entries and incomingEntries count all queued members of a group as one.
	entries, incomingEntries [Bound + 1]int
	calls                    map[Call]int
	pops                     int64
}

// Call identifies a counter of plugin calls, by plugin, function and answer.
type Call struct {
	// Function is "PreEnqueue", "Hint" or "PreHint".
	Plugin, Function string
	// Answer is "yes", "no" or "error". "yes" means that the gate was open, the hint woke the pod, or the PreHint excluded no pod.
	Answer string
}

func (q *Queue) countCall(plugin int, function string, yes bool, err error) {
	answer := "no"
	switch {
	case err != nil:
		answer = "error"
	case yes:
		answer = "yes"
	}
	q.counts.calls[Call{q.opts.Plugins[plugin].Name, function, answer}]++
}

func (c *counts) moveEntry(from, to Place) {
	c.entries[from]--
	c.entries[to]++
	if from != to {
		c.incomingEntries[to]++
	}
}

type arrival struct {
	pool Place
	why  EventKind
}

// move updates the counts for a pod that goes to a new place: it subtracts what the pod counted for before, and adds it again.
func (c *counts) move(p *pod, to Place, why EventKind) {
	c.pending[p.place]--
	for i := range p.counted.all() {
		c.rejected[i]--
	}
	if to != p.place && Active <= to && to <= Gated {
		// kube-scheduler's counter uses the label unschedulable for gated pods too.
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

// Entries returns scheduler_queued_entities and scheduler_queue_incoming_entities_total for a pool from Active to Gated.
func (q *Queue) Entries(pool Place) (queued, incoming int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.counts.entries[pool], q.counts.incomingEntries[pool]
}

// Rejected returns scheduler_unschedulable_pods for a plugin, summed over profiles.
func (q *Queue) Rejected(plugin string) int {
	return q.rejectedBy(func(p *Plugin) bool { return p.Name == plugin })
}

// RejectedIn returns scheduler_unschedulable_pods for a plugin in one [Plugin.Profile].
func (q *Queue) RejectedIn(profile, plugin string) int {
	return q.rejectedBy(func(p *Plugin) bool { return p.Name == plugin && p.Profile == profile })
}

func (q *Queue) rejectedBy(match func(*Plugin) bool) (n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for i, pods := range q.counts.rejected {
		if pods != 0 && match(&q.opts.Plugins[i]) {
			n += pods
		}
	}
	return n
}

// Calls returns scheduler_queue_plugin_calls_total.
func (q *Queue) Calls() map[Call]int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return maps.Clone(q.counts.calls)
}

// Summary returns the names of all queued pods, and the number of pops so far.
func (q *Queue) Summary() (pods []types.NamespacedName, pops int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	pods = make([]types.NamespacedName, 0, len(q.pods))
	for key, p := range q.pods {
		if p.place.queued() {
			pods = append(pods, key)
		}
	}
	return pods, q.counts.pops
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

// keptEvents counts the pops and events that are kept in memory for open attempts, by type of event.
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
