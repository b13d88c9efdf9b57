package kueuetest

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
)

// statusRule compares the status of each queue with the workloads. The symptom in a finding's id is the kind and the field.
var statusRule = target.Rule[*cluster]{
	RuleInfo:  target.RuleInfo{Name: "cluster/status", Sentence: "Once Kueue is at rest, the status of each queue agrees with the workloads."},
	AfterStep: whenAtRest((*cluster).checkStatuses),
	AtEnd:     ifDrained(whenAtRest((*cluster).checkStatuses)),
}

// counts is what the workloads of one queue add up to.
type counts struct {
	pending, admitted, finished int
	used                        usage
}

// census holds the counts of each ClusterQueue and LocalQueue by name. Only the random steps' LocalQueues are counted, and they share a namespace.
type census struct{ clusterQueues, localQueues map[string]*counts }

func censusOf(s *apiserver.Server) census {
	c := census{map[string]*counts{}, map[string]*counts{}}
	for _, queue := range s.All(clusterQueueAPI) {
		c.clusterQueues[queue.GetName()] = &counts{used: usage{}}
	}
	for _, queue := range s.All(localQueueAPI) {
		c.localQueues[queue.GetName()] = &counts{used: usage{}}
	}
	for _, w := range workloadsOf(s) {
		local, _ := s.Find(localQueueAPI, w.Namespace, string(w.Spec.QueueName)).(*kueue.LocalQueue)
		c.add(w, local)
	}
	return c
}

func (c census) add(w *kueue.Workload, local *kueue.LocalQueue) {
	var queues []*counts
	if local != nil {
		queues = []*counts{c.localQueues[local.Name], c.clusterQueues[string(local.Spec.ClusterQueue)]}
	}
	if holdsQuota(w) {
		// A LocalQueue that was recreated for another ClusterQueue does not count the workloads that it admitted before.
		if admittedTo := w.Status.Admission.ClusterQueue; local == nil || local.Spec.ClusterQueue != admittedTo {
			queues = []*counts{c.clusterQueues[string(admittedTo)]}
		}
	}
	for _, queue := range slices.DeleteFunc(queues, func(queue *counts) bool { return queue == nil }) {
		switch {
		case workload.IsFinished(w):
			queue.finished++
		case holdsQuota(w):
			queue.admitted++
			queue.used.add(w)
		case workload.IsActive(w) && !isStopped(local.Spec.StopPolicy):
			queue.pending++
		}
	}
}

// reading is one number that Kueue publishes, and what it should be.
type reading struct {
	// symptom goes into a finding's id. object names the queue or cohort, and what names the number.
	symptom      []string
	object, what string
	want, got    float64
}

// wrongReadings holds what was wrong after the last step: the objects with a wrong status, and the objects with a wrong gauge.
type wrongReadings struct{ statuses, gauges sets.Set[string] }

func (r reading) violation() target.Violation {
	return target.Violation{Symptom: r.symptom, About: r.what, Want: fmt.Sprint(r.want), Got: fmt.Sprint(r.got)}
}

func (c *cluster) checkStatuses() target.Result {
	readings := statusReadings(c.server)
	result, wrong := target.Result{Checks: len(readings)}, sets.New[string]()
	for _, r := range readings {
		if r.want == r.got {
			continue
		}
		// One cause often spoils many numbers in one step, so only the first is reported.
		if wrong.Insert(r.object); !c.wrong.statuses.Has(r.object) && len(result.Readings) == 0 {
			result.Readings = append(result.Readings, r.violation())
		}
	}
	c.wrong.statuses = wrong
	return result
}

func statusReadings(s *apiserver.Server) (readings []reading) {
	all, tree := censusOf(s), quotaTreeOf(s)
	add := func(queue apiserver.Object, clusterQueue string, want *counts, pending, reserving, admitted int32, reserved usage) {
		kind := apiserver.KindOf(queue)
		number := func(field, detail string, want, got float64) {
			readings = append(readings, reading{[]string{kind, field}, queue.GetName(), "status." + field + " of " + queue.GetName() + detail, want, got})
		}
		number("admittedWorkloads", "", float64(want.admitted), float64(admitted))
		number("reservingWorkloads", "", float64(want.admitted), float64(reserving))
		number("pendingWorkloads", "", float64(want.pending), float64(pending))
		for fr := range want.used {
			// The status leaves out only a flavor that the ClusterQueue no longer lists.
			if n := tree.queues[clusterQueue]; n != nil && n.lists(fr) {
				reserved[fr] = plus(reserved[fr], resource.Quantity{})
			}
		}
		for _, fr := range reserved.keys() {
			number("flavorsReservation", ", for "+fr.String(), asFloat(want.used[fr]), asFloat(reserved[fr]))
		}
	}
	for _, queue := range apiserver.Stored[*kueue.ClusterQueue](s, clusterQueueAPI) {
		reserved := usage{}
		for _, flavor := range queue.Status.FlavorsReservation {
			for _, amount := range flavor.Resources {
				reserved[flavorResource{flavor.Name, amount.Name}] = amount.Total
			}
		}
		add(queue, queue.Name, all.clusterQueues[queue.Name], queue.Status.PendingWorkloads, queue.Status.ReservingWorkloads, queue.Status.AdmittedWorkloads, reserved)
	}
	for _, queue := range apiserver.Stored[*kueue.LocalQueue](s, localQueueAPI) {
		reserved := usage{}
		for _, flavor := range queue.Status.FlavorsReservation {
			for _, amount := range flavor.Resources {
				reserved[flavorResource{flavor.Name, amount.Name}] = amount.Total
			}
		}
		add(queue, string(queue.Spec.ClusterQueue), all.localQueues[queue.Name], queue.Status.PendingWorkloads, queue.Status.ReservingWorkloads, queue.Status.AdmittedWorkloads, reserved)
	}
	return readings
}

// asFloat returns a quantity as a gauge would hold it, to seven digits, so that two ways of rounding a huge amount agree.
func asFloat(q resource.Quantity) float64 { return rounded(q.AsApproximateFloat64()) }

func rounded(f float64) float64 { return float64(float32(f)) }
