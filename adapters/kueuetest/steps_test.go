package kueuetest

import (
	"errors"
	"strings"
	"testing"
)

const (
	preempting = "cluster-queue q1 preempts=lower; workload a cpu=2; "
	onOneNode  = "topology t1; flavor f2 topology=t1; node n1; cluster-queue q1 flavors=f2 cpu=6; "
)

func TestStepsDoWhatTheySay(t *testing.T) {
	wantIDs(t, Suite{}, map[string]string{
		preempting + "workload b priority=high; expect a unschedulable; expect b bound; workload b finished; expect a bound":                  "",
		preempting + "lag eviction; workload b priority=high; expect a bound; workload a stopped; expect b bound":                             "",
		preempting + "fault eviction held; workload b priority=high; expect a bound; catch-up; expect b bound":                                "",
		preempting + "fault eviction refused; workload b priority=high; expect b bound":                                                       "",
		preempting + "workload b; lag workload; workload a deleted; expect b unschedulable; relist; expect b bound":                           "",
		preempting + "workload b; lag-handler workload; workload a finished; expect b unschedulable; catch-up; expect b bound":                "",
		preempting + "workload b; restart; expect a bound; expect b unschedulable":                                                            "",
		"cluster-queue q1; workload a pods=2; workload b; expect b unschedulable; workload a pod-done; expect b bound":                        "",
		"cluster-queue q1; workload a cpu=2; workload a cpu=1; workload b; expect b unschedulable":                                            "",
		"cluster-queue q1 borrow=1; workload a; expect a gated":                                                                               "",
		onOneNode + "workload a cpu=2; workload b; expect b unschedulable; node n2; expect b bound":                                           "",
		"cluster-queue q1 cohort=h1; cluster-queue q2 cohort=h1 lend=1; workload a cpu=3; workload b; expect a bound; expect b unschedulable": "",
		preempting + "expect a unschedulable": "expect:unmet",
	})
}

func TestAnInvariantSeesTheObjects(t *testing.T) {
	s := Suite{Invariants: map[string]func(Objects) error{"one-workload": func(o Objects) error {
		if len(o.Workloads()) > len(o.ClusterQueues())+len(o.Cohorts()) && len(o.LocalQueues()) == 1 {
			return errors.New("too many")
		}
		return nil
	}}}
	wantIDs(t, s, map[string]string{preempting + "workload b": "cluster/invariant:one-workload", preempting + "cohort h1; workload b": ""})
}

func TestALoopShowsOneRoundAndComesWithManifests(t *testing.T) {
	found := runSteps(t, Suite{}, "cluster-queue q1 cohort=h1; cluster-queue q2 cohort=h1 reclaims=any; workload a cpu=4; workload b queue=l2 pods=3 min=1")
	v := found[len(found)-1]
	if want := "One round of the loop:\n  a is admitted to q1, with 1 of f1\n  b preempts a (InCohortReclamation)"; v.Details != want {
		t.Errorf("got %q", v.Details)
	}
	if last := v.Evidence["0011.create.yaml"]; !strings.Contains(last, "minCount: 1") || strings.Contains(last, "status") || v.Evidence["reproduce.sh"] == "" {
		t.Errorf("got the evidence %q", v.Evidence)
	}
}
