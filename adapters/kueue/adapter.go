package kueue

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	kueuev1 "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/queue"
	"sigs.k8s.io/kueue/pkg/metrics"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/target"
)

// Every trace starts with this LocalQueue and this ClusterQueue. New workloads are submitted to this LocalQueue.
const firstLocalQueue, firstClusterQueue = "q1", "c1"

// adapter represents each pod of a trace as a Workload. Kueue's own event handlers pass the changes on to the queue Manager.
type adapter struct {
	*cluster
	*scheduler
	wake  func(pod string)
	close context.CancelFunc
}

func newAdapter(config target.Config) (target.Queue, error) {
	gauges.Reset(metrics.PendingWorkloads, metrics.LocalQueuePendingWorkloads)
	ctx, cancel := context.WithCancel(context.Background())
	c := newCluster()
	a := &adapter{cluster: c, scheduler: newScheduler(ctx, c, config.Wake), wake: config.Wake, close: cancel}
	a.applyClusterQueue(firstClusterQueue, nil)
	a.applyLocalQueue(firstLocalQueue, firstClusterQueue, nil)
	// Adding the ClusterQueue requested a retry of inadmissible workloads. Run it now, so that it does not affect a later step.
	a.runRetries()
	go a.manager.CleanUpOnContext(ctx)
	return a, nil
}

func (a *adapter) Close() { a.close() }

func (a *adapter) Add(pod *v1.Pod) error {
	// An admitted workload exists until a new pod reuses its name. The retry that this deletion requests runs with the next retry.
	err := a.deleteWorkload(pod.Name)
	a.workloads.put(workloadOf(pod, firstLocalQueue))
	return err
}

func (a *adapter) Update(_, pod *v1.Pod) error {
	old := a.workloads.objects[pod.Name]
	if old == nil || old.UID != pod.UID {
		return a.Add(pod)
	}
	a.workloads.put(workloadOf(pod, old.Spec.QueueName))
	return nil
}

func (a *adapter) Delete(pod *v1.Pod) error {
	if workload.HasQuotaReservation(a.workloads.objects[pod.Name]) {
		return nil // The suite calls Delete after Done. The workload was admitted, and has left the queue already.
	}
	defer a.expectRetry(a.route(pod.Name))
	return a.deleteWorkload(pod.Name)
}

// Withdraw deactivates the workload, by setting spec.active to false.
func (a *adapter) Withdraw(pod *v1.Pod) error {
	w := a.workloads.objects[pod.Name].DeepCopy()
	w.Spec.Active = new(bool)
	a.workloads.put(w)
	a.expectRetry(a.route(pod.Name))
	return nil
}

// Notify retries all inadmissible workloads, as Kueue does when a ResourceFlavor that every ClusterQueue uses has changed.
func (a *adapter) Notify(target.Event) error {
	a.workloads.catchUp()
	queue.NotifyRetryInadmissible(a.manager, sets.New(a.manager.GetClusterQueueNames()...))
	a.runRetries()
	for name := range a.workloads.objects {
		a.wake(name)
	}
	return nil
}

// expectRetry runs the requested retries, and tells the suite that every workload in the given ClusterQueue or its cohort must wake.
func (a *adapter) expectRetry(in *kueuev1.ClusterQueue) {
	a.runRetries()
	if in == nil {
		return
	}
	for name := range a.workloads.objects {
		q := a.route(name)
		if q != nil && (q.Name == in.Name || q.Spec.CohortName != "" && q.Spec.CohortName == in.Spec.CohortName) {
			a.wake(name)
		}
	}
}

// workloadOf returns the Workload that represents a pod.
func workloadOf(pod *v1.Pod, localQueue kueuev1.LocalQueueName) *kueuev1.Workload {
	pod = pod.DeepCopy()
	// The API server truncates timestamps to seconds. Kueue breaks the resulting ties by UID, and the suite's UIDs sort by creation.
	pod.CreationTimestamp = pod.CreationTimestamp.Rfc3339Copy()
	return &kueuev1.Workload{
		ObjectMeta: pod.ObjectMeta,
		Spec: kueuev1.WorkloadSpec{
			QueueName: localQueue,
			Priority:  pod.Spec.Priority,
			PodSets:   []kueuev1.PodSet{{Name: kueuev1.DefaultPodSetName, Count: 1, Template: v1.PodTemplateSpec{Spec: pod.Spec}}},
		},
	}
}
