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

// A trace starts with these two queues, and every workload in them.
const firstLocalQueue, firstClusterQueue = "q1", "c1"

// adapter writes a workload for each pod, and leaves it to Kueue's controllers to tell the Manager.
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
	// Adding the ClusterQueue asked for a retry, which must not be left for the first event.
	a.runRetries()
	go a.manager.CleanUpOnContext(ctx)
	return a, nil
}

func (a *adapter) Close() { a.close() }

func (a *adapter) Add(pod *v1.Pod) error {
	// An admitted workload runs until its name is needed. The retry that its end asks for waits for the next.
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
		return nil // This one follows a done, and the controller has seen the admission.
	}
	defer a.expectRetry(a.route(pod.Name))
	return a.deleteWorkload(pod.Name)
}

// Withdraw deactivates the workload.
func (a *adapter) Withdraw(pod *v1.Pod) error {
	w := a.workloads.objects[pod.Name].DeepCopy()
	w.Spec.Active = new(bool)
	a.workloads.put(w)
	a.expectRetry(a.route(pod.Name))
	return nil
}

// Notify stands for a change to a flavor that every ClusterQueue uses.
func (a *adapter) Notify(target.Event) error {
	a.workloads.catchUp()
	queue.NotifyRetryInadmissible(a.manager, sets.New(a.manager.GetClusterQueueNames()...))
	a.runRetries()
	for name := range a.workloads.objects {
		a.wake(name)
	}
	return nil
}

// expectRetry runs the retries that were asked for. They must wake all that wait in a ClusterQueue, if there is one, or in its cohort.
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

// workloadOf returns a workload of one pod.
func workloadOf(pod *v1.Pod, localQueue kueuev1.LocalQueueName) *kueuev1.Workload {
	pod = pod.DeepCopy()
	// The API server rounds times to seconds. Kueue breaks the ties by UID, and those sort by creation too.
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
