package kueue

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	kueuev1 "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/queue"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/target"
)

// steps are the custom steps, which change Kueue's queues or choose requeue reasons. findings/kueue.md describes each.
// "stopped" is in separate forms with a low weight, so that most queues are not stopped.
var steps = []target.Step{
	{Form: "apply-local-queue q1|q2 c1|c2", Weight: 7},
	{Form: "apply-local-queue q1|q2 c1|c2 |stopped"},
	{Form: "delete-local-queue q1|q2"},
	{Form: "apply-cluster-queue c1|c2 |strict |cohort", Weight: 5},
	{Form: "apply-cluster-queue c1|c2 |strict |cohort |stopped", Weight: 1},
	{Form: "delete-cluster-queue c1|c2", Weight: 1},
	{Form: "move a|b|c q1|q2 |late", Weight: 7},
	{Form: "relabel q1|c1|q2|c2", Weight: 1, Neutral: true},
	{Form: "reject-as generic|namespace-mismatch|preemption-gated", Neutral: true},
	{Form: "err-as failed-after-nomination|preemption-failed", Weight: 1, Neutral: true},
	// This reason is not neutral, because it keeps the workload at the head of its queue whatever its priority.
	{Form: "err-as pending-preemption", Weight: 1},
}

var reasons = map[string]queue.RequeueReason{
	"generic":                 queue.RequeueReasonGeneric,
	"namespace-mismatch":      queue.RequeueReasonNamespaceMismatch,
	"preemption-gated":        queue.RequeueReasonPreemptionGated,
	"failed-after-nomination": queue.RequeueReasonFailedAfterNomination,
	"preemption-failed":       queue.RequeueReasonPreemptionFailed,
	"pending-preemption":      queue.RequeueReasonPendingPreemption,
}

func (a *adapter) Do(name string, words []string) (applied bool, err error) {
	switch name {
	case "apply-local-queue":
		applied = a.applyLocalQueue(words[0], words[1], words[2:])
	case "delete-local-queue":
		applied = a.localQueues.remove(words[0])
	case "apply-cluster-queue":
		applied = a.applyClusterQueue(words[0], words[1:])
	case "delete-cluster-queue":
		applied, err = a.deleteClusterQueue(words[0])
	case "move":
		applied = a.move(words[0], kueuev1.LocalQueueName(words[1]), words[2] == "late")
	case "relabel":
		applied = a.relabel(words[0])
	case "reject-as":
		applied, a.onRejection = true, reasons[words[0]]
	case "err-as":
		applied, a.onError = true, reasons[words[0]]
	}
	return applied, err
}

// applyLocalQueue creates, stops or resumes a LocalQueue. It does nothing if spec.clusterQueue would change, since that is immutable.
func (a *adapter) applyLocalQueue(name, clusterQueue string, options []string) bool {
	q := &kueuev1.LocalQueue{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name},
		Spec:       kueuev1.LocalQueueSpec{ClusterQueue: kueuev1.ClusterQueueReference(clusterQueue), StopPolicy: stopPolicy(options)},
	}
	old := a.localQueues.objects[name]
	if old != nil && (old.Spec.ClusterQueue != q.Spec.ClusterQueue || equality.Semantic.DeepEqual(old.Spec, q.Spec)) {
		return false
	}
	a.localQueues.put(q)
	return true
}

// applyClusterQueue creates a ClusterQueue, or changes its spec.
func (a *adapter) applyClusterQueue(name string, options []string) bool {
	spec := kueuev1.ClusterQueueSpec{QueueingStrategy: kueuev1.BestEffortFIFO, NamespaceSelector: &metav1.LabelSelector{}, StopPolicy: stopPolicy(options)}
	if slices.Contains(options, "strict") {
		spec.QueueingStrategy = kueuev1.StrictFIFO
	}
	if slices.Contains(options, "cohort") {
		spec.CohortName = "cohort"
	}
	if old := a.clusterQueues.objects[name]; old != nil && equality.Semantic.DeepEqual(old.Spec, spec) {
		return false
	}
	a.putClusterQueue(name, spec)
	a.expectRetry(a.clusterQueues.objects[name])
	return true
}

func stopPolicy(options []string) *kueuev1.StopPolicy {
	if slices.Contains(options, "stopped") {
		return ptr.To(kueuev1.Hold)
	}
	return ptr.To(kueuev1.None)
}

// move changes a pending workload's LocalQueue. If late is set, the event handler lags until the next workload change or event.
func (a *adapter) move(name string, to kueuev1.LocalQueueName, late bool) bool {
	w := a.workloads.objects[name].DeepCopy()
	if w == nil || !workload.IsActive(w) || workload.HasQuotaReservation(w) || w.Spec.QueueName == to {
		return false
	}
	w.Spec.QueueName = to
	a.workloads.putQuietly(w)
	if !late {
		a.workloads.catchUp()
	}
	return true
}

// relabel changes a label of a LocalQueue or a ClusterQueue, which causes an update event with an unchanged spec.
func (a *adapter) relabel(name string) bool {
	relabelled := func(object *metav1.ObjectMeta) { metav1.SetMetaDataLabel(object, "edits", object.Labels["edits"]+"i") }
	switch local, cluster := a.localQueues.objects[name].DeepCopy(), a.clusterQueues.objects[name].DeepCopy(); {
	case local != nil:
		relabelled(&local.ObjectMeta)
		a.localQueues.put(local)
	case cluster != nil:
		relabelled(&cluster.ObjectMeta)
		a.clusterQueues.put(cluster)
	default:
		return false
	}
	return true
}

// Shelved is also true while the event handler lags behind a move, because the workload may then be in the old or the new queue.
func (a *adapter) Shelved(pod string) bool {
	q := a.route(pod)
	return q == nil || stopped(q.Spec.StopPolicy) || a.workloads.behind(pod)
}
