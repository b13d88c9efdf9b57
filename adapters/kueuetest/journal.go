package kueuetest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
)

// journal records what Kueue writes, for the rules. It is safe for concurrent use.
type journal struct {
	// wrote has a value if Kueue has changed an object since the channel was last read.
	wrote chan struct{}
	// mostWrites is how many writes may follow one step before they count as a loop.
	mostWrites int

	mu    sync.Mutex
	notes []string
	// decisions lists the admissions and evictions since a rule last took them.
	decisions []decision
	// outdated says that a step has changed an object that Kueue may not have seen yet, so an admission cannot be judged by quota.
	outdated    bool
	lastRemoval time.Time
	// capacityChecks and overCapacity are what the rule cluster/capacity has yet to report.
	capacityChecks int
	overCapacity   *target.Violation
	activity
}

// activity is what has happened in one call of [cluster.settle].
type activity struct {
	writes    int
	lastWrite apiserver.Object
	// returns holds, for each placement that followed an eviction, the length of decisions at each of its occurrences.
	returns map[string][]int
	// loop lists the decisions of one round of a loop, once a placement has come too often.
	loop []decision
}

// decision is an admission or, if reason is set, an eviction.
type decision struct {
	workload, text string
	// reason is that of the condition Preempted, or else that of the condition Evicted.
	reason    string
	preempted bool
}

const admittedNote = "Kueue admitted a workload"

func admittedTo(queue string) string { return "a workload was admitted to " + queue }

// mostReturns is how often evictions may lead to the same placement before they count as a loop.
const mostReturns = 5

// reactionTime is how long Kueue may take to notice that its own write has removed an object.
const reactionTime = 10 * time.Millisecond

func (j *journal) locked(f func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	f()
}

func (j *journal) note(text string)          { j.locked(func() { j.notes = append(j.notes, text) }) }
func (j *journal) setOutdated(outdated bool) { j.locked(func() { j.outdated = outdated }) }
func (j *journal) startSettling() {
	j.locked(func() { j.activity = activity{returns: map[string][]int{}} })
}

func (j *journal) takeNotes() (notes []string) {
	j.locked(func() { notes, j.notes = j.notes, nil })
	return notes
}

func (j *journal) takeDecisions() (decisions []decision) {
	j.locked(func() { decisions, j.decisions = j.decisions, nil })
	return decisions
}

// gaveUp reports whether Kueue is in a loop.
func (j *journal) gaveUp() (loops bool) {
	j.locked(func() { loops = j.loop != nil || j.writes > j.mostWrites })
	return loops
}

func (j *journal) notePlacement(placement string) {
	j.locked(func() {
		times := append(j.returns[placement], len(j.decisions))
		if j.returns[placement] = times; len(times) > mostReturns {
			j.loop = onePeriod(j.decisions[times[1]:])
		}
	})
}

// onePeriod returns a copy of the shortest end of a list that, repeated, gives the whole list. One round of a loop can pass the same
// placement several times, so the decisions between the last two times may be only part of the round.
func onePeriod(decisions []decision) []decision {
	period := min(1, len(decisions))
	for !slices.Equal(decisions[period:], decisions[:len(decisions)-period]) {
		period++
	}
	return append([]decision{}, decisions[len(decisions)-period:]...)
}

// noteWrite records a change that Kueue has made. after is nil if the change removed the object.
func (j *journal) noteWrite(server *apiserver.Server, before, after apiserver.Object) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.writes, j.lastWrite = j.writes+1, cmp.Or(after, before)
	select {
	case j.wrote <- struct{}{}:
	default:
	}
	if after == nil {
		j.lastRemoval = time.Now()
	}
	old, wasWorkload := before.(*kueue.Workload)
	w, isWorkload := after.(*kueue.Workload)
	if !wasWorkload || !isWorkload {
		return
	}
	checks, v := checkCapacity(server, old, w, j.outdated || time.Since(j.lastRemoval) < reactionTime)
	j.capacityChecks, j.overCapacity = j.capacityChecks+checks, cmp.Or(j.overCapacity, v)
	switch {
	case workload.HasQuotaReservation(w) && !workload.HasQuotaReservation(old):
		text := fmt.Sprintf("%s is admitted to %s, with %s", w.Name, w.Status.Admission.ClusterQueue, describeAdmission(w))
		j.decisions, j.notes = append(j.decisions, decision{workload: w.Name, text: text}), append(j.notes, admittedNote)
		// A workload that requests nothing is admitted even to a queue with no quota.
		if len(w.Status.Admission.PodSetAssignments[0].Flavors) > 0 {
			j.notes = append(j.notes, admittedTo(string(w.Status.Admission.ClusterQueue)))
		}
	case workload.IsEvicted(w) && !workload.IsEvicted(old):
		d := evictionOf(server, w)
		j.decisions, j.notes = append(j.decisions, d), append(j.notes, "Kueue evicted a workload for the reason "+d.reason)
	}
}

func evictionOf(server *apiserver.Server, w *kueue.Workload) decision {
	eviction := meta.FindStatusCondition(w.Status.Conditions, kueue.WorkloadEvicted)
	preemption := meta.FindStatusCondition(w.Status.Conditions, kueue.WorkloadPreempted)
	if eviction.Reason != kueue.WorkloadEvictedByPreemption || preemption == nil {
		return decision{workload: w.Name, reason: eviction.Reason, text: fmt.Sprintf("%s is evicted (%s)", w.Name, eviction.Reason)}
	}
	all, preemptor := workloadsOf(server), "a deleted workload"
	if i := slices.IndexFunc(all, func(other *kueue.Workload) bool { return strings.Contains(eviction.Message, string(other.UID)) }); i >= 0 {
		preemptor = all[i].Name
	}
	return decision{workload: preemptor, reason: preemption.Reason, preempted: true, text: fmt.Sprintf("%s preempts %s (%s)", preemptor, w.Name, preemption.Reason)}
}

// placementOf describes where every workload is admitted.
func placementOf(server *apiserver.Server) (placement string) {
	for _, w := range workloadsOf(server) {
		if workload.HasQuotaReservation(w) {
			placement += fmt.Sprintf("%s in %s with %s; ", w.Name, w.Status.Admission.ClusterQueue, describeAdmission(w))
		}
	}
	return placement
}

func describeDecisions(decisions []decision) (text string) {
	for _, d := range decisions {
		text += "  " + d.text + "\n"
	}
	return text
}
