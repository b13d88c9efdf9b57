package kueuetest

import (
	"context"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// This file stands in for Kueue's job controllers, which tell a Workload what its job has done.

// The last words of the steps that make the job controller write, as in "do workload a finished".
const finished, stopped, podDone = "finished", "stopped", "pod-done"

// byJobController is the key of a context value that marks the stand-in's writes, which no fault affects.
type byJobController struct{}

func (c *cluster) jobContext() context.Context {
	return context.WithValue(c.ctx, byJobController{}, true)
}

// stoppingTime is how long a job takes to stop its pods after an eviction.
const stoppingTime = 50 * time.Millisecond

// isStopping reports whether a workload is evicted, but holds its quota until its job has stopped.
func isStopping(w *kueue.Workload) bool {
	return workload.IsEvicted(w) && workload.HasQuotaReservation(w) && !workload.IsFinished(w)
}

// runJobController completes the evictions, unless they lag. It also marks a workload as finished again, if a late write by Kueue
// has removed that condition.
func (c *cluster) runJobController() {
	var errs []error
	for _, w := range workloadsOf(c.server) {
		if slices.Contains(c.finishedJobs, w.UID) && !workload.IsFinished(w) {
			errs = append(errs, c.finish(w))
		}
	}
	if !c.evictionsLag && slices.ContainsFunc(workloadsOf(c.server), isStopping) {
		time.Sleep(stoppingTime)
		for _, w := range workloadsOf(c.server) {
			if isStopping(w) {
				errs = append(errs, c.completeEviction(w))
			}
		}
		c.journal.notePlacement(placementOf(c.server))
	}
	for _, err := range errs {
		// After a conflict, the next round tries again.
		if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			c.unchecked = "Kueue refused a write of the stand-in job controller: " + err.Error()
		}
	}
}

func (c *cluster) completeEviction(w *kueue.Workload) error {
	eviction := *meta.FindStatusCondition(w.Status.Conditions, kueue.WorkloadEvicted)
	requeued := eviction.Reason == kueue.WorkloadEvictedByPreemption || eviction.Reason == kueue.WorkloadEvictedDueToNodeFailures
	return workload.PatchAdmissionStatus(c.jobContext(), c.client, apiserver.Clone(w), clock.RealClock{}, func(w *kueue.Workload) (bool, error) {
		workload.SetRequeuedCondition(w, eviction.Reason, eviction.Message, requeued)
		workload.UnsetQuotaReservationWithCondition(w, "Pending", eviction.Message, time.Now())
		return true, nil
	})
}

func (c *cluster) finish(w *kueue.Workload) error {
	return workload.Finish(c.jobContext(), c.client, apiserver.Clone(w), kueue.WorkloadFinishedReasonSucceeded, "the job has finished", clock.RealClock{})
}

// reportJob runs a step in which a workload's job finishes, stops after an eviction, or has one more pod that is done.
func (c *cluster) reportJob(name, what string) (applied bool, err error) {
	w, exists := c.server.Find(workloadAPI, "", name).(*kueue.Workload)
	switch {
	case !exists || workload.IsFinished(w):
		return false, nil
	case what == finished:
		c.finishedJobs = append(c.finishedJobs, w.UID)
		return true, c.finish(w)
	case what == stopped && isStopping(w):
		return true, c.completeEviction(w)
	case what == podDone && workload.IsAdmitted(w) && runningPods(w, 0) > 1 && w.Spec.PodSets[0].MinCount == nil:
		done := kueue.ReclaimablePod{Name: w.Spec.PodSets[0].Name, Count: donePods(w, 0) + 1}
		return true, workload.UpdateReclaimablePods(c.jobContext(), c.client, apiserver.Clone(w), []kueue.ReclaimablePod{done})
	default:
		return false, nil
	}
}

// resolvePriority copies the value of a workload's priority class into the workload, as a job controller does.
func resolvePriority(s *apiserver.Server, w *kueue.Workload) {
	if class, ok := s.Find(priorityClassAPI, "", w.Spec.PriorityClassRef.Name).(*kueue.WorkloadPriorityClass); ok {
		w.Spec.Priority = ptr.To(class.Value)
	}
}
