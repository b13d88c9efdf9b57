package kueuetest

import (
	"cmp"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

var (
	stopPolicies       = map[string]kueue.StopPolicy{"hold": kueue.Hold, "drain": kueue.HoldAndDrain, objects.None: kueue.None}
	preemptionPolicies = map[string]kueue.PreemptionPolicy{
		"never": kueue.PreemptionPolicyNever, "lower": kueue.PreemptionPolicyLowerPriority,
		"newer": kueue.PreemptionPolicyLowerOrNewerEqualPriority, "any": kueue.PreemptionPolicyAny,
	}
	fungibilityPolicies = map[string]kueue.FlavorFungibilityPolicy{"stop": kueue.MayStopSearch, "next": kueue.TryNextFlavor}
)

const stopSpec = "stop=hold|drain|none"

func preemptionOf(q *kueue.ClusterQueue) *kueue.ClusterQueuePreemption {
	q.Spec.Preemption = cmp.Or(q.Spec.Preemption, &kueue.ClusterQueuePreemption{})
	return q.Spec.Preemption
}

func fungibilityOf(q *kueue.ClusterQueue) *kueue.FlavorFungibility {
	q.Spec.FlavorFungibility = cmp.Or(q.Spec.FlavorFungibility, &kueue.FlavorFungibility{})
	return q.Spec.FlavorFungibility
}

var (
	queueCohort = objects.Mutable("cohort=h1|h2|h3|none", func(q *kueue.ClusterQueue, word string) {
		q.Spec.CohortName = unlessNone[kueue.CohortReference](word)
	})
	queueQuota = newQuotaFields(
		func(q *kueue.ClusterQueue) *[]kueue.ResourceGroup { return &q.Spec.ResourceGroups },
		func(q *kueue.ClusterQueue) **kueue.FairSharing { return &q.Spec.FairSharing })
	queueStrict = objects.Mutable("strict=yes|no", func(q *kueue.ClusterQueue, word string) {
		q.Spec.QueueingStrategy = map[string]kueue.QueueingStrategy{yes: kueue.StrictFIFO, no: kueue.BestEffortFIFO}[word]
	})
	queuePreempts = objects.Mutable("preempts=lower|newer|never", func(q *kueue.ClusterQueue, word string) {
		preemptionOf(q).WithinClusterQueue = preemptionPolicies[word]
	})
	queueReclaims = objects.Mutable("reclaims=any|lower|never", func(q *kueue.ClusterQueue, word string) {
		preemptionOf(q).ReclaimWithinCohort = preemptionPolicies[word]
	})
	// With "low", only workloads of the lowest priority class can be preempted in order to borrow.
	queuePreemptsToBorrow = objects.Mutable("preempts-to-borrow=lower|low|never", func(q *kueue.ClusterQueue, word string) {
		policy := &kueue.BorrowWithinCohort{Policy: kueue.BorrowWithinCohortPolicyLowerPriority}
		switch word {
		case "low":
			policy.MaxPriorityThreshold = ptr.To(priorities[word])
		case "never":
			policy.Policy = kueue.BorrowWithinCohortPolicyNever
		}
		preemptionOf(q).BorrowWithinCohort = policy
	})
	queueCanBorrow = objects.Mutable("can-borrow=next|stop", func(q *kueue.ClusterQueue, word string) {
		fungibilityOf(q).WhenCanBorrow = fungibilityPolicies[word]
	})
	queueCanPreempt = objects.Mutable("can-preempt=stop|next", func(q *kueue.ClusterQueue, word string) {
		fungibilityOf(q).WhenCanPreempt = fungibilityPolicies[word]
	})
	queuePrefers = objects.Mutable("prefers=preemption|borrowing", func(q *kueue.ClusterQueue, word string) {
		fungibilityOf(q).Preference = ptr.To(map[string]kueue.FlavorFungibilityPreference{
			"preemption": kueue.PreemptionOverBorrowing, "borrowing": kueue.BorrowingOverPreemption,
		}[word])
	})
	queueStop = objects.Mutable(stopSpec, func(q *kueue.ClusterQueue, word string) { q.Spec.StopPolicy = ptr.To(stopPolicies[word]) })
	queueTeam = objects.Mutable("team=red|none", func(q *kueue.ClusterQueue, word string) {
		if q.Spec.NamespaceSelector = (&metav1.LabelSelector{}); word != objects.None {
			q.Spec.NamespaceSelector.MatchLabels = map[string]string{teamLabel: word}
		}
	})

	clusterQueues = objects.Kind[*kueue.ClusterQueue]{
		Step: "cluster-queue", Names: []string{"q1", "q2", "q3"}, Resource: clusterQueueAPI, Finalized: true,
		New: func(string) *kueue.ClusterQueue {
			q := &kueue.ClusterQueue{Spec: kueue.ClusterQueueSpec{NamespaceSelector: &metav1.LabelSelector{}}}
			queueQuota.cpu.Set(q, "2")
			return q
		},
		Fields: slices.Concat([]objects.Field[*kueue.ClusterQueue]{queueCohort}, queueQuota.all(), []objects.Field[*kueue.ClusterQueue]{
			queueStrict, queuePreempts, queueReclaims, queuePreemptsToBorrow, queueCanBorrow, queueCanPreempt, queuePrefers, queueStop, queueTeam,
		}),
	}
)

var (
	localQueueTo   = objects.Immutable("to=q1|q2|q3", func(q *kueue.LocalQueue, word string) { q.Spec.ClusterQueue = kueue.ClusterQueueReference(word) })
	localQueueStop = objects.Mutable(stopSpec, func(q *kueue.LocalQueue, word string) { q.Spec.StopPolicy = ptr.To(stopPolicies[word]) })

	// A new LocalQueue l2 feeds q2, unless the step names another ClusterQueue.
	localQueues = objects.Kind[*kueue.LocalQueue]{
		Step: "local-queue", Names: []string{"l1", "l2", "l3"}, Resource: localQueueAPI,
		New: func(name string) *kueue.LocalQueue {
			q := &kueue.LocalQueue{ObjectMeta: metav1.ObjectMeta{Namespace: v1.NamespaceDefault}}
			localQueueTo.Set(q, "q"+strings.TrimPrefix(name, "l"))
			return q
		},
		Fields: []objects.Field[*kueue.LocalQueue]{localQueueTo, localQueueStop},
	}

	namespaceTeam = objects.Label[*v1.Namespace]("team=red|none", teamLabel)
	namespaces    = objects.Kind[*v1.Namespace]{
		Step: "namespace", Names: []string{v1.NamespaceDefault}, Resource: namespaceAPI,
		New: func(name string) *v1.Namespace {
			return &v1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{v1.LabelMetadataName: name}}}
		},
		Fields:    []objects.Field[*v1.Namespace]{namespaceTeam},
		Protected: func(*apiserver.Server, *v1.Namespace) bool { return true },
	}
)
