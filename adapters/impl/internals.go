package impl

import (
	"maps"
	"strings"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/impl"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func (q queue) Find(pod *v1.Pod) *target.Record {
	s, found := q.inner.Find(target.KeyOf(target.NameOf(pod)))
	if !found {
		return nil
	}
	return &target.Record{Generation: s.Pod.Generation, Attempts: s.Attempts, FirstActive: s.FirstActive, Flushed: &s.Flushed, Signature: &s.Signature}
}

func (q queue) FindNominee(pod *v1.Pod, node string) (generation int64) {
	for _, s := range q.inner.OnNode(node) {
		if s.Pod.UID == pod.UID {
			generation = s.Pod.Generation
		}
	}
	return generation
}

// Held leaves out the metric counters, which rightly keep a series for each type of event and plugin call.
func (q queue) Held() map[string]int {
	lengths := gauges.Lengths(q.inner)
	maps.DeleteFunc(lengths, func(name string, _ int) bool { return strings.HasPrefix(name, "counts.") })
	return lengths
}

func (q queue) Summary() (summary target.Summary) {
	pods, pops := q.inner.Summary()
	summary.Pods, summary.Pops = make([]string, len(pods)), pops
	for i, key := range pods {
		summary.Pods[i] = nameOf(key.Namespace, key.Name)
	}
	return summary
}

func (q queue) Entries() map[trace.Place]float64 {
	entries := map[trace.Place]float64{}
	for pool := impl.Active; pool <= impl.Gated; pool++ {
		queued, _ := q.inner.Entries(pool)
		entries[places[pool]] = float64(queued)
	}
	return entries
}

func (q queue) IncomingEntries() (active, backoff, parked float64) {
	count := func(pool impl.Place) float64 {
		_, incoming := q.inner.Entries(pool)
		return float64(incoming)
	}
	return count(impl.Active), count(impl.Backoff), count(impl.Unschedulable) + count(impl.Gated)
}

func (q queue) RejectedIn(profile, plugin string) float64 {
	return float64(q.inner.RejectedIn(profile, plugin))
}

var answers = map[string]target.Answer{
	"PreEnqueue yes": target.GateOpen, "PreEnqueue no": target.GateClosed, "PreEnqueue error": target.GateFailed,
	"Hint yes": target.HintQueue, "Hint no": target.HintSkip, "Hint error": target.HintFailed,
	"PreHint yes": target.PreHintAll, "PreHint no": target.PreHintSome,
}

func (q queue) Calls() map[target.Call]int {
	calls := map[target.Call]int{}
	for call, n := range q.inner.Calls() {
		if answer, counts := answers[call.Function+" "+call.Answer]; counts {
			calls[target.Call{Plugin: call.Plugin, Answer: answer}] = n
		}
	}
	return calls
}
