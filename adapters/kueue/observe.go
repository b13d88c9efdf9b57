package kueue

import (
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kueuev1 "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/metrics"
	"sigs.k8s.io/kueue/pkg/util/roletracker"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func (a *adapter) List() (members []target.Member) {
	add := func(pool trace.Place, dump map[kueuev1.ClusterQueueReference][]workload.Reference) {
		for _, keys := range dump {
			for _, key := range keys {
				_, name, _ := strings.Cut(string(key), "/")
				if pool != trace.Active || !a.queuedAfresh(name) {
					members = append(members, target.Member{Name: name, Place: pool})
				}
			}
		}
	}
	add(trace.Active, a.manager.Dump())
	add(trace.Unschedulable, a.manager.DumpInadmissible())
	return members
}

// queuedAfresh reports whether a workload in flight is in a heap again, and the Manager no longer tracks it as in flight.
// Kueue does that on purpose when a workload changes queues, so it is not a duplicate.
func (a *adapter) queuedAfresh(name string) bool {
	if !a.beingTried(name) {
		return false
	}
	held := 0
	for _, q := range a.manager.GetClusterQueueNames() {
		for _, info := range a.manager.PendingWorkloadsInfo(q) {
			if info.Obj.Name == name {
				held++
			}
		}
	}
	return held == 1
}

func (a *adapter) beingTried(name string) bool {
	w := a.workloads.objects[name]
	return w != nil && a.trying.Has(w.UID)
}

// These are the [target.Reading.Series] names of the pending gauges for ClusterQueues and for LocalQueues.
const clusterSeries, localSeries = "ClusterQueue", "LocalQueue"

func (a *adapter) Pending() []target.Reading {
	return append(readPool(trace.Active, metrics.PendingStatusActive), readPool(trace.Unschedulable, metrics.PendingStatusInadmissible)...)
}

// readPool reads both pending gauges for one pool. It fixes every label except the queue's name, which becomes the reading's Label.
func readPool(pool trace.Place, status string) []target.Reading {
	role := roletracker.GetRole(nil)
	return gauges.Read(gauges.Gauge{
		Series: clusterSeries, Pool: pool, Metric: metrics.PendingWorkloads,
		Labels: prometheus.Labels{"status": status, "replica_role": role},
	}, gauges.Gauge{
		Series: localSeries, Pool: pool, Metric: metrics.LocalQueuePendingWorkloads,
		Labels: prometheus.Labels{"status": status, "replica_role": role, "namespace": metav1.NamespaceDefault},
	})
}

// Counts matches a series to the workload's queue. Any series may count a shelved or in-flight workload, which may have changed queues.
func (a *adapter) Counts(series target.Reading, pod model.Rank) bool {
	_, queue, _ := strings.Cut(series.Label, "=")
	switch {
	case a.Shelved(pod.Name) || a.beingTried(pod.Name):
		return true
	case series.Series == localSeries:
		return queue == string(a.workloads.objects[pod.Name].Spec.QueueName)
	default:
		return queue == a.route(pod.Name).Name
	}
}
