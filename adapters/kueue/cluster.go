package kueue

import (
	"context"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	config "sigs.k8s.io/kueue/apis/config/v1beta2"
	kueuev1 "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/cache/queue"
	schedulercache "sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/controller/core"
	"sigs.k8s.io/kueue/pkg/controller/core/indexer"
	"sigs.k8s.io/kueue/pkg/metrics"
	"sigs.k8s.io/kueue/pkg/scheduler/preemption/expectations"
)

func init() { ctrl.SetLogger(logr.Discard()) }

// cluster is Kueue's queue Manager, together with the real controllers' event handlers that call it.
type cluster struct {
	*store
	manager *queue.Manager
	// requeuer collects requests to retry inadmissible workloads. Kueue runs them after a second, but here they wait for runRetries.
	requeuer   interface{ ProcessRequeues(context.Context) int }
	cache      *schedulercache.Cache
	reconciler *core.WorkloadReconciler
}

func newCluster() *cluster {
	c := &cluster{store: newStore()}
	gauges := metrics.NewLocalQueueMetricsConfig(&config.LocalQueueMetrics{Enable: true})
	preemptions := expectations.New()
	c.cache = schedulercache.New(c.store)
	c.manager, c.requeuer = queue.NewManagerForUnitTestsWithRequeuer(c.store, c.cache,
		queue.WithPreemptionExpectations(preemptions), queue.WithLocalQueueMetrics(gauges))
	c.reconciler = core.NewWorkloadReconciler(c.store, c.manager, c.cache, nil, core.WithPreemptionExpectations(preemptions))
	c.workloads.handler = c.reconciler
	c.localQueues.handler = core.NewLocalQueueReconciler(c.store, c.manager, c.cache, core.WithLocalQueueMetrics(gauges))
	c.clusterQueues.handler = core.NewClusterQueueReconciler(c.store, c.manager, c.cache)
	return c
}

func (c *cluster) runRetries() { c.requeuer.ProcessRequeues(context.Background()) }

// deleteWorkload deletes a workload and then calls Reconcile, because Kueue v0.17.0 handles a deletion there.
func (c *cluster) deleteWorkload(name string) error {
	if !c.workloads.remove(name) {
		return nil
	}
	key := client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: name}
	_, err := c.reconciler.Reconcile(context.Background(), ctrl.Request{NamespacedName: key})
	return err
}

// putClusterQueue writes a ClusterQueue's spec, and then sets its Active condition as Kueue's controller would.
func (c *cluster) putClusterQueue(name string, spec kueuev1.ClusterQueueSpec) {
	q := &kueuev1.ClusterQueue{ObjectMeta: metav1.ObjectMeta{Name: name}}
	if old := c.clusterQueues.objects[name]; old != nil {
		q = old.DeepCopy()
	}
	q.Spec = spec
	c.clusterQueues.put(q)

	q = q.DeepCopy()
	status, reason, _ := c.cache.ClusterQueueReadiness(kueuev1.ClusterQueueReference(name))
	if meta.SetStatusCondition(&q.Status.Conditions, metav1.Condition{Type: kueuev1.ClusterQueueActive, Status: status, Reason: reason}) {
		c.clusterQueues.put(q)
	}
}

// deleteClusterQueue deletes a ClusterQueue. Its finalizer would wait for the admitted workloads, so those are deleted first.
func (c *cluster) deleteClusterQueue(name string) (existed bool, err error) {
	for _, w := range c.workloads.list(fields.OneTermEqualSelector(indexer.WorkloadClusterQueueKey, name)) {
		if err := c.deleteWorkload(w.Name); err != nil {
			return true, err
		}
	}
	return c.clusterQueues.remove(name), nil
}
