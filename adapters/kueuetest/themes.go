package kueuetest

import (
	"slices"
	"strings"

	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/objects"
)

type forms = []objects.Form

var (
	finishWorkload = workloads.Write() + " " + finished
	stopJob        = workloads.Write() + " " + stopped
	finishOnePod   = workloads.Write() + " " + podDone

	restartSlowly = objects.Form(objects.Restart + " |slow=" + strings.Join(controllerNames, "|slow="))
	fairSharingOn = objects.Form(fairSharingStep + " on|on|on|final-share|initial-share")

	workloadWrites = []string{admissionWrite, evictionWrite, pendingWrite}
)

func handlerLagOf(controllers ...string) objects.Form {
	return objects.Form(objects.LagHandlerStep + " " + strings.Join(controllers, "|"))
}

// generalTheme has a form for each step that writes no object, or that the job controller takes.
var generalTheme = objects.Theme{Name: objects.Anything, Weight: 2, Steps: forms{
	finishWorkload, stopJob, finishOnePod, objects.CatchUp, objects.Relist, restartSlowly, handlerLagOf(controllerNames...),
	fairSharingStep + " on|final-share|initial-share|off",
	objects.Lag(lagEviction, lagAttempt, workloads.Step, clusterQueues.Step, localQueues.Step, cohorts.Step, flavors.Step, topologies.Step, nodes.Step, pods.Step),
	objects.Fault(append([]string{workloads.Step, clusterQueues.Step, localQueues.Step, cohorts.Step, flavors.Step}, workloadWrites...)...),
}}

var (
	q1, q2, q3   = clusterQueues.Named("q1"), clusterQueues.Named("q2"), clusterQueues.Named("q3")
	twoQueues    = clusterQueues.Named("q1", "q2")
	twoFeeders   = localQueues.Named("l1", "l2")
	fewWorkloads = workloads.Named("a", "b", "c", "d")
	inH1         = queueCohort.Is("h1")
	someQuota    = queueQuota.cpu.Is("2", "1", "3", "4")
	smallCPU     = workloadCPU.Is("1", "2", "3").Weighted(3, 3, 1)
	eitherQueue  = workloadQueue.Is("l1", "l2")
	anyPriority  = workloadPriority.Any()

	// endings free the quota of a workload in each possible way.
	endings = forms{fewWorkloads.Write() + " " + finished, fewWorkloads.Delete(), fewWorkloads.Write(workloadActive)}
)

type workloadWords = []objects.Word[*kueue.Workload]

// arrivals returns a step for each of the first n workloads, which replaces that workload with a new one.
func arrivals(n int, words ...objects.Word[*kueue.Workload]) (steps forms) {
	for _, name := range workloads.Names[:n] {
		steps = append(steps, workloads.Named(name).Anew(words...))
	}
	return steps
}

// filling returns the steps that submit the first n workloads, so that the quota is contended from the start.
func filling(n int, words ...objects.Word[*kueue.Workload]) (steps forms) {
	for _, name := range workloads.Names[:n] {
		steps = append(steps, workloads.Named(name).Write(words...))
	}
	return steps
}

// contention returns a theme that sets up some queues, fills them with workloads, and then mostly replaces those workloads.
func contention(name string, queues forms, words workloadWords, others ...objects.Form) objects.Theme {
	return objects.Theme{
		Name: name, Opening: slices.Concat(queues, filling(len(workloads.Names), words...)),
		Steps: slices.Concat(arrivals(len(workloads.Names), words...), others, forms{finishWorkload}),
	}
}

// preemptingQueue returns the step that creates a ClusterQueue with random policies for preemption.
func preemptingQueue(queue objects.Kind[*kueue.ClusterQueue], words ...objects.Word[*kueue.ClusterQueue]) objects.Form {
	return queue.Write(append(words,
		queueStrict.Is(yes).Rarely(), queuePreempts.Is("lower", "newer").OrNothing(),
		queueReclaims.Is("any", "lower").OrNothing().Weighted(1, 3, 2), queuePreemptsToBorrow.Is("lower").Rarely())...)
}

var (
	sharedCohort = forms{preemptingQueue(q1, inH1, someQuota), preemptingQueue(q2, inH1, someQuota)}
	cohortTree   = forms{
		cohorts.Named("h2").Write(cohortParent.Is("h1"), cohortQuota.cpu.Maybe(), cohortQuota.lend.Is("1").Rarely()),
		preemptingQueue(q1, queueCohort.Is("h2"), queueQuota.cpu), preemptingQueue(q2, queueCohort.Is("h1", "h2"), queueQuota.cpu),
		preemptingQueue(q3, inH1, queueQuota.cpu),
	}
	twoFlavors = queueQuota.flavors.Is("f1,f2", "f2,f1")
	tasOpening = forms{
		topologies.Write(topologyLevels.Maybe()), flavors.Named("f2").Write(flavorTopology), nodes.Named("n1").Write(nodeCPU.Maybe()),
		q1.Write(queueQuota.flavors.Is("f2"), queueQuota.cpu.Is("6"), queuePreempts.Maybe(), queueStrict.Is(yes).Rarely()),
	}
	tasWords = workloadWords{workloadCPU.Is("1", "2"), workloadPods.Is("2").OrNothing(), workloadPriority.Maybe(), workloadWithin.Maybe()}
)

// themes each gather the fields that one part of Kueue reads.
var themes = slices.Concat(preemptionThemes, administrationThemes, topologyThemes, timingThemes)

// preemptionThemes only submit and end workloads, because a loop needs several workloads that stay in contention.
var preemptionThemes = []objects.Theme{
	contention("one-queue",
		forms{fairSharingStep + " on|off", q1.Write(queueQuota.cpu.Is("2", "3", "4"), queueStrict.Maybe(), queuePreempts.Is("lower", "newer"))},
		workloadWords{workloadCPU, anyPriority}, workloads.Write(workloadPriority), workloads.Write(workloadActive), priorityClasses.Write(priorityValue)),
	contention("reclaim", sharedCohort, workloadWords{eitherQueue, workloadCPU, anyPriority}),
	contention("pod-sets", sharedCohort,
		workloadWords{eitherQueue, smallCPU, workloadPods.Is("2", "3").OrNothing(), workloadMin.Is("1").OrNothing().Weighted(1, 2), workloadPriority.Maybe()}, finishOnePod),
	contention("fair-sharing", forms{
		fairSharingOn, preemptingQueue(q1, inH1, queueQuota.cpu, queueQuota.weight.Maybe()),
		preemptingQueue(q2, inH1, queueQuota.cpu, queueQuota.weight.Maybe()), preemptingQueue(q3, inH1, queueQuota.cpu),
	}, workloadWords{workloadQueue, smallCPU, workloadPriority.Maybe()}, clusterQueues.Write(queueQuota.weight)),
	contention("cohort-tree", slices.Concat(forms{fairSharingStep + " on|off"}, cohortTree),
		workloadWords{workloadQueue, smallCPU, workloadPriority.Maybe()}, cohorts.Named("h2").Write(cohortQuota.weight)),
	contention("limits", forms{
		fairSharingStep + " on|off|off", preemptingQueue(q1, inH1, someQuota, queueQuota.borrow.Maybe(), queueQuota.lend.Maybe()),
		preemptingQueue(q2, inH1, someQuota, queueQuota.borrow.Maybe(), queueQuota.lend.Maybe()),
	}, workloadWords{eitherQueue, smallCPU, workloadPriority.Maybe()}, twoQueues.Write(queueQuota.borrow.Any().Or(queueQuota.lend))),
	contention("two-resources", forms{
		fairSharingStep + " on|off", preemptingQueue(q1, inH1, someQuota, queueQuota.memory.Is("2", "4")),
		preemptingQueue(q2, inH1, someQuota, queueQuota.memory.Is("2", "4")),
	}, workloadWords{eitherQueue, smallCPU, workloadMemory.Maybe(), workloadPriority.Maybe()}),
	contention("fungibility", forms{
		fairSharingStep + " on|off|off", flavors.Named("f2").Write(),
		preemptingQueue(q1, inH1, twoFlavors, someQuota, queueCanBorrow.Maybe(), queueCanPreempt.Maybe()),
		preemptingQueue(q2, inH1, twoFlavors.Or(queueQuota.flavors.Is("f1")), someQuota, queueCanBorrow.Maybe(), queueCanPreempt.Maybe()),
	}, workloadWords{eitherQueue, smallCPU, workloadLeader.Is("1").Rarely(), workloadPriority.Maybe()}, twoQueues.Write(queuePrefers)),
}

// administrationThemes change the objects that a platform team owns, while workloads run and wait.
var administrationThemes = []objects.Theme{{
	Name:    "local-queues",
	Opening: slices.Concat(forms{q1.Write(), localQueues.Named("l2").Write(localQueueTo.Is("q1"))}, filling(3, eitherQueue, workloadCPU.Is("1", "2"))),
	Steps: slices.Concat(arrivals(2, eitherQueue, workloadCPU.Is("1", "2")), endings, endings[:1], forms{
		twoFeeders.Write(localQueueStop), twoFeeders.Write(localQueueStop), twoFeeders.Delete(), twoFeeders.Anew(localQueueTo.Is("q1", "q2"), localQueueStop.Maybe()),
		fewWorkloads.Write(eitherQueue), q2.Write(),
	}),
}, {
	Name:    "cluster-queues",
	Opening: slices.Concat(forms{q1.Write(inH1.OrNothing()), q2.Write(inH1.OrNothing())}, filling(3, eitherQueue, smallCPU)),
	Steps: slices.Concat(arrivals(2, eitherQueue, smallCPU), endings, forms{
		twoQueues.Write(queueStop), twoQueues.Delete(), twoQueues.Write(queueQuota.cpu), twoQueues.Write(queueCohort), twoQueues.Write(queueStrict),
		twoQueues.Write(queueTeam), namespaces.Write(namespaceTeam), fewWorkloads.Write(workloadCPU),
	}),
}, {
	Name: "cohorts",
	Opening: slices.Concat(forms{
		cohorts.Named("h1").Write(cohortQuota.cpu.Maybe()), cohorts.Named("h2").Write(cohortParent.Is("h1"), cohortQuota.cpu.Maybe()),
		q1.Write(queueCohort.Is("h1", "h2")), q2.Write(queueCohort),
	}, filling(2, eitherQueue, workloadCPU)),
	Steps: slices.Concat(arrivals(3, eitherQueue, workloadCPU), endings[:1], forms{
		cohorts.Named("h2").Write(cohortParent.Is("h1", "h3", "none")), cohorts.Named("h1").Write(cohortParent.Is("h3", "none", "h2").Weighted(3, 3, 1)),
		cohorts.Write(cohortQuota.cpu), cohorts.Write(cohortQuota.borrow.Any().Or(cohortQuota.lend)), cohorts.Delete(),
		twoQueues.Write(queueCohort), twoQueues.Delete(),
	}),
}, {
	Name: "flavors",
	Opening: forms{
		flavors.Named("f2").Write(flavorTaint.Maybe(), flavorZone.Maybe()), q1.Write(inH1.OrNothing(), queueQuota.flavors.Is("f2", "f1,f2", "f2,f1")),
	},
	Steps: slices.Concat(arrivals(4, workloadCPU.Is("1", "2"), workloadTolerates.Is(yes).Rarely(), workloadZone.Maybe()), endings[:1], forms{
		flavors.Named("f1", "f2").Write(flavorTaint), flavors.Named("f1", "f2").Write(flavorZone.Any().Or(flavorTolerates)), flavors.Named("f1", "f2").Delete(),
		flavors.Write(), q1.Write(queueQuota.flavors), q1.Write(queueQuota.memory), fewWorkloads.Write(workloadTolerates.Any().Or(workloadZone).Or(workloadMemory)),
	}),
}, {
	Name:    "extremes",
	Opening: forms{q1.Write(inH1.OrNothing(), queueQuota.cpu.Is("2", "5p", "10p")), q2.Write(inH1, queueQuota.cpu.Is("2", "5p"), queueQuota.borrow.Is(huge...).OrNothing())},
	Steps:   slices.Concat(arrivals(2, eitherQueue, workloadCPU.Is("1", "5p", "10p"), workloadPods.Maybe()), endings[:1]),
	Weight:  5,
}}

var topologyThemes = []objects.Theme{{
	Name:    "nodes",
	Opening: tasOpening,
	Steps: slices.Concat(arrivals(5, tasWords...), endings, forms{
		nodes.Write(nodeCPU), nodes.Write(nodeRack), nodes.Write(nodeReady), nodes.Write(nodeTaint.Any().Or(nodeCordon).Or(nodePool).Or(nodePods)), nodes.Delete(), finishOnePod,
	}),
}, {
	Name:    "plain-pods",
	Opening: append(slices.Clone(tasOpening), pods.Named("p1").Write(podOn.Is("n1", "none"), podCPU.Maybe())),
	Steps: slices.Concat(arrivals(4, tasWords...), endings[:1], forms{
		pods.Write(podCPU), pods.Write(podCPU), pods.Write(podOn.Is("n1", "n2")), pods.Write(podPhase), pods.Delete(), nodes.Named("n1", "n2").Anew(nodeCPU.Maybe()),
	}),
}, {
	Name:    "topologies",
	Opening: append(slices.Clone(tasOpening), flavors.Named("f3").Write(flavorTopology), q2.Write(inH1.OrNothing(), queueQuota.flavors.Is("f2", "f3", "f2,f3"), queueQuota.cpu.Is("6"))),
	Steps: slices.Concat(arrivals(5, append(workloadWords{eitherQueue}, tasWords...)...), endings[:1], forms{
		topologies.Anew(topologyLevels.Maybe()), flavors.Named("f2", "f3").Anew(flavorTopology), twoQueues.Write(queueQuota.flavors),
		twoQueues.Write(queueStop), twoQueues.Delete(), nodes.Write(), restartSlowly,
	}),
}}

// timingThemes disturb Kueue around the steps that make it admit and evict.
var timingThemes = []objects.Theme{{
	Name:    "slow-jobs",
	Opening: append(slices.Clone(sharedCohort), objects.Lag(lagEviction)),
	Steps:   slices.Concat(arrivals(6, eitherQueue, smallCPU, anyPriority), endings, forms{stopJob, stopJob, objects.CatchUp, objects.Lag(lagEviction), restartSlowly}),
}, {
	Name:    "failed-writes",
	Opening: sharedCohort[:1],
	Steps: slices.Concat(arrivals(2, smallCPU, anyPriority), endings, forms{
		objects.Sequence(objects.Fault(workloadWrites...), fewWorkloads.Anew(smallCPU, anyPriority)),
		objects.Sequence(objects.Fault(workloadWrites...), fewWorkloads.Anew(smallCPU, anyPriority)),
		objects.Sequence(objects.Hold(workloadWrites...), fewWorkloads.Anew(smallCPU, anyPriority)),
		objects.Fault(clusterQueues.Step, localQueues.Step), objects.CatchUp, objects.CatchUp, restartSlowly, fewWorkloads.Write(workloadCPU),
	}),
}, {
	Name:    "lags",
	Opening: sharedCohort,
	Steps: slices.Concat(arrivals(4, eitherQueue, smallCPU, anyPriority), endings, forms{
		objects.Lag(lagAttempt, workloads.Step), objects.Lag(workloads.Step, clusterQueues.Step, localQueues.Step), handlerLagOf(controllerNames[:4]...),
		objects.CatchUp, objects.CatchUp, objects.Relist, restartSlowly, twoQueues.Anew(inH1), twoFeeders.Anew(), fewWorkloads.Write(eitherQueue.Or(workloadCPU)),
	}),
}}
