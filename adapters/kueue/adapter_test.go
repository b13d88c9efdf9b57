package conformance

import (
	"context"
	"errors"
	"strings"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus/testutil"
	v1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	clienttesting "k8s.io/client-go/testing"
	config "sigs.k8s.io/kueue/apis/config/v1beta2"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/queue"
	"sigs.k8s.io/kueue/pkg/metrics"
	"sigs.k8s.io/kueue/pkg/scheduler/preemption/expectations"
	"sigs.k8s.io/kueue/pkg/util/roletracker"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// adapter makes the calls that Kueue's workload controller and scheduler would.
type adapter struct {
	manager  *queue.Manager
	requeuer interface{ ProcessRequeues(context.Context) int }
	store    clienttesting.ObjectTracker
	// ctx is the Manager's lifetime.
	ctx    context.Context
	cancel context.CancelFunc
}

func newAdapter(target.Config) (target.Queue, error) {
	metrics.PendingWorkloads.Reset()
	metrics.LocalQueuePendingWorkloads.Reset()
	client, store := newClient()
	a := &adapter{store: store}
	a.ctx, a.cancel = context.WithCancel(logr.NewContext(context.Background(), logr.Discard()))
	a.manager, a.requeuer = queue.NewManagerForUnitTestsWithRequeuer(client, nil,
		queue.WithPreemptionExpectations(expectations.New()),
		queue.WithLocalQueueMetrics(metrics.NewLocalQueueMetricsConfig(&config.LocalQueueMetrics{Enable: true})),
	)
	err := errors.Join(a.manager.AddClusterQueue(a.ctx, clusterQueue()), a.manager.AddLocalQueue(a.ctx, localQueue()))
	// Adding the ClusterQueue asked for a retry, which must not be left for the first event.
	a.requeuer.ProcessRequeues(a.ctx)
	if err == nil {
		go a.manager.CleanUpOnContext(a.ctx)
	}
	return a, err
}

func (a *adapter) Close() { a.cancel() }

func (a *adapter) Add(pod *v1.Pod) error {
	if err := a.store.Create(workloadResource, workloadOf(pod), pod.Namespace); err != nil {
		return err
	}
	return a.manager.AddOrUpdateWorkload(logr.Discard(), workloadOf(pod))
}

func (a *adapter) Update(_, pod *v1.Pod) error {
	switch err := a.store.Update(workloadResource, workloadOf(pod), pod.Namespace); {
	case apierrors.IsNotFound(err):
		return a.Add(pod)
	case err != nil:
		return err
	default:
		return a.manager.UpdateWorkload(logr.Discard(), workloadOf(pod))
	}
}

func (a *adapter) Delete(pod *v1.Pod) error {
	err := a.store.Delete(workloadResource, pod.Namespace, pod.Name)
	a.manager.DeleteAndForgetWorkload(logr.Discard(), workload.NewReference(pod.Namespace, pod.Name))
	return err
}

// Withdraw deactivates the workload.
func (a *adapter) Withdraw(pod *v1.Pod) error {
	inactive := workloadOf(pod)
	inactive.Spec.Active = new(bool)
	err := a.store.Update(workloadResource, inactive, pod.Namespace)
	a.manager.DeleteWorkload(logr.Discard(), workload.Key(inactive))
	return err
}

func (a *adapter) Notify(target.Event) error {
	queue.NotifyRetryInadmissible(a.manager, sets.New[kueue.ClusterQueueReference](clusterQueueName))
	a.requeuer.ProcessRequeues(a.ctx)
	return nil
}

func (a *adapter) Pop() (*target.Attempt, error) {
	heads := a.manager.Heads(a.ctx)
	if len(heads) == 0 {
		return nil, nil
	}
	return &target.Attempt{
		Pod: &v1.Pod{ObjectMeta: heads[0].Obj.ObjectMeta},
		Fail: func(f target.Failure) error {
			reason := queue.RequeueReasonGeneric
			if len(f.Plugins) == 0 {
				reason = queue.RequeueReasonFailedAfterNomination
			}
			a.manager.RequeueWorkload(a.ctx, &heads[0], reason)
			return nil
		},
	}, nil
}

func (a *adapter) List() (members []target.Member) {
	for pool, keys := range map[trace.Place][]workload.Reference{
		trace.Active:        a.manager.Dump()[clusterQueueName],
		trace.Unschedulable: a.manager.DumpInadmissible()[clusterQueueName],
	} {
		for _, key := range keys {
			_, name, _ := strings.Cut(string(key), "/")
			members = append(members, target.Member{Name: name, Place: pool})
		}
	}
	return members
}

func (a *adapter) Pending() (readings []target.Reading) {
	role := roletracker.GetRole(nil)
	for _, gauge := range []struct {
		pool   trace.Place
		status string
	}{{trace.Active, metrics.PendingStatusActive}, {trace.Unschedulable, metrics.PendingStatusInadmissible}} {
		cluster := metrics.PendingWorkloads.WithLabelValues(clusterQueueName, gauge.status, role)
		local := metrics.LocalQueuePendingWorkloads.WithLabelValues(localQueueName, metav1.NamespaceDefault, gauge.status, role)
		readings = append(readings,
			target.Reading{Series: "ClusterQueue", Pool: gauge.pool, Value: testutil.ToFloat64(cluster)},
			target.Reading{Series: "LocalQueue", Pool: gauge.pool, Value: testutil.ToFloat64(local)})
	}
	return readings
}
