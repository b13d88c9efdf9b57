package kube

import (
	"strconv"
	"strings"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Find implements [target.Finder].
func (o *Observer) Find(pod *v1.Pod) *target.Record {
	info, ok := o.minor.Find(o.queue, o.minor.Native(pod))
	if !ok {
		return nil
	}
	// info belongs to the queue, and is read here without a lock. A second lookup takes the queue's locks after those reads, which
	// keeps the race detector from reporting them as a race with the queue's next write.
	defer o.minor.Find(o.queue, o.minor.Native(pod))
	record := &target.Record{Generation: info.Pod.Generation, Attempts: info.Attempts}
	if first := info.InitialAttemptTimestamp; first != nil {
		record.FirstActive = *first
	}
	if o.minor.Signatures != nil {
		signature, flushed := o.minor.Signatures.Read(info)
		if record.Flushed = &flushed; o.signs {
			record.Signature = &signature
		}
	}
	return record
}

// FindNominee implements [target.NomineeFinder].
func (o *Observer) FindNominee(pod *v1.Pod, node string) (generation int64) {
	for _, info := range o.minor.Nominees(o.queue, node) {
		if info.GetPod().UID == pod.UID {
			generation = info.GetPod().Generation
		}
	}
	return generation
}

// Held implements [target.Holder].
func (o *Observer) Held() map[string]int { return gauges.Lengths(o.queue.SchedulingQueue) }

// Summary implements [target.Summarizer]. It parses the text from PendingPods, such as "activeQ:1; backoffQ:0; unschedulablePods:2".
func (o *Observer) Summary() target.Summary {
	pods, line := o.queue.PendingPods()
	summary := target.Summary{Counts: map[trace.Place]int{}, Pops: o.queue.SchedulingCycle()}
	for _, pod := range pods {
		summary.Pods = append(summary.Pods, target.NameOf(pod))
	}
	for part := range strings.SplitSeq(line, "; ") {
		name, count, _ := strings.Cut(part, ":")
		for pool := trace.Active; pool <= trace.Pending; pool++ {
			if n, err := strconv.Atoi(count); err == nil && strings.HasPrefix(name, pool.String()) {
				summary.Counts[pool] = n
			}
		}
	}
	return summary
}

// KeepsNamespacesApart implements [target.Namespacer].
func (*Observer) KeepsNamespacesApart() {}
