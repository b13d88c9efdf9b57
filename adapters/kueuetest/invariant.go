package kueuetest

import (
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// Objects gives an invariant the API objects of the cluster. It must not modify them.
type Objects struct{ server *apiserver.Server }

// Workloads returns all workloads, including the workloads that are waiting or finished.
func (o Objects) Workloads() []*kueue.Workload { return workloadsOf(o.server) }

// ClusterQueues returns all ClusterQueues.
func (o Objects) ClusterQueues() []*kueue.ClusterQueue {
	return apiserver.Stored[*kueue.ClusterQueue](o.server, clusterQueueAPI)
}

// LocalQueues returns all LocalQueues.
func (o Objects) LocalQueues() []*kueue.LocalQueue {
	return apiserver.Stored[*kueue.LocalQueue](o.server, localQueueAPI)
}

// Cohorts returns all Cohorts.
func (o Objects) Cohorts() []*kueue.Cohort {
	return apiserver.Stored[*kueue.Cohort](o.server, cohortAPI)
}

// invariantRule runs the user's own checks. The symptom in a finding's id is the invariant's name.
var invariantRule = target.Rule[*cluster]{
	RuleInfo:  objects.InvariantRule,
	AfterStep: whenAtRest((*cluster).checkInvariants),
	AtEnd:     ifDrained(whenAtRest((*cluster).checkInvariants)),
}

func (c *cluster) checkInvariants() (result target.Result) {
	result.Checks, result.Violation = objects.CheckInvariants(c.invariants, Objects{c.server})
	return result
}
