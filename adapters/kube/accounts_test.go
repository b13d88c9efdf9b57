//go:build !plugins

package conformance

import (
	"strconv"
	"strings"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func (o *observer) Find(pod *v1.Pod) *target.Record {
	info, ok := o.record(native(pod))
	if !ok {
		return nil
	}
	// The record is the queue's own. A second lookup takes its locks, which puts these reads before its next writes.
	defer o.record(native(pod))
	record := &target.Record{Generation: info.Pod.Generation, Attempts: info.Attempts}
	if first := info.InitialAttemptTimestamp; first != nil {
		record.FirstActive = *first
	}
	o.fillRecord(record, info)
	return record
}

func (o *observer) FindNominee(pod *v1.Pod, node string) (generation int64) {
	for _, info := range o.nominees(node) {
		if info.GetPod().UID == pod.UID {
			generation = info.GetPod().Generation
		}
	}
	return generation
}

func (o *observer) Held() map[string]int { return gauges.Lengths(o.queue) }

// Summary reads a line such as "activeQ:1; backoffQ:0; unschedulablePods:2".
func (o *observer) Summary() target.Summary {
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

func (*observer) KeepsNamespacesApart() {}
