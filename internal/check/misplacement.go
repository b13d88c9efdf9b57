package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// misplacement is a pod that the target lists in a different place than the model allows. Its methods classify the difference, so
// that exactly one row of this table applies:
//
//	model wants          target has           method           reported as
//	one place            two places           doubled          membership/one-place:doubled or binding/once
//	in flight            not listed           forgotten        membership/in-flight
//	no open attempt      in flight            leaked           membership/in-flight
//	on a node, or not    the opposite         wrongOnNode      binding/once
//	gone, or not         the opposite         wrongExistence   membership/one-place:ghost or lost
//	incomplete, pending  the opposite         wrongInGroup     group/member
//	gated by one plugin  gated by another     wrongBlame       membership/gates:wrong-blame
//	active or backoff    parked, or unmoved   notWoken         membership/wake:missed or membership/activate
//	unschedulable        any other pool       wokenNeedlessly  membership/wake:needless
//	gated                any other pool       skippedGates     membership/gates:skipped
//	active or backoff    another pool         misrouted        timing/backoff, membership/gates:needless or one-place:misplaced
//
// A gated pod whose gate has opened must wait to be woken, like an unschedulable pod.
// If dueToTime is true, notWoken and wokenNeedlessly are reported as timing/timeout.
type misplacement struct {
	want model.Pod
	// from and got are where the pod was listed before and after the step. got ignores a listing as in flight.
	from, got target.Member
	// op is the type of the step that was just taken.
	op trace.Op

	entries observation.Listing
	// flights and listed count how often the pod is listed in flight and elsewhere. attempts counts the model's open attempts,
	// but only if flights is not zero.
	flights, listed, attempts int
	// wrongPlace is true if the model does not allow the place in got. It is false if the pod is doubled or should be in flight.
	wrongPlace bool
	// duplicatesAllowed is true if the queue may hold a pod more than once. Only the invariants model allows that.
	duplicatesAllowed bool
}

// firstMisplacement tells the model where each pod is listed. It returns the first pod that the model rejects, or nil.
func (p *pass) firstMisplacement() *misplacement {
	accounted := 0
	p.sortedAttempts = nil
	for i := range p.pods {
		entries := p.after.Listing.Of(p.pods[i].Name)
		accounted += len(entries)
		if len(entries) == 1 && inExpectedPlace(&p.pods[i], &entries[0]) {
			continue
		}
		if m := p.comparePod(&p.pods[i], entries); m != nil {
			return m
		}
	}
	if accounted == len(p.after.Listing) {
		return nil
	}
	// The listing has a pod that the model does not know.
	for _, member := range p.after.Listing {
		pod := p.model.Pod(member.Name)
		if m := p.comparePod(&pod, p.after.Listing.Of(member.Name)); m != nil {
			return m
		}
	}
	return nil
}

// inExpectedPlace reports whether the model allows just one place for a pod, and the queue lists the pod there with no gating
// plugin. That is the usual case, and it saves the slower [pass.comparePod].
func inExpectedPlace(pod *model.Pod, entry *target.Member) bool {
	return pod.Places == 1<<entry.Place && entry.Gate == "" && entry.Node == pod.Node
}

// comparePod tells the model where one pod is listed. It returns nil if the model allows that place.
func (p *pass) comparePod(pod *model.Pod, entries observation.Listing) *misplacement {
	m := misplacement{want: *pod, entries: entries, duplicatesAllowed: p.model.AllowsDuplicates()}
	for _, entry := range entries {
		if entry.Place == trace.InFlight {
			m.flights++
		} else {
			m.got = entry
			m.listed++
		}
	}
	if m.flights > 0 {
		m.attempts = p.countAttempts(pod.Name)
	}
	if pod.Place != trace.InFlight && !m.doubled() {
		m.wrongPlace = !p.model.See(pod.Name, m.got.Place, blameOf(m.got.Gate)) || m.got.Node != pod.Node
		pod.Place = m.got.Place // The checkState functions need the observed place. m.want keeps the model's place.
	}
	if !m.doubled() && !m.forgotten() && !m.wrongPlace && !m.leaked() {
		return nil
	}
	misplaced := m
	misplaced.from, misplaced.op = p.before.Listing.Find(pod.Name), p.step.Op
	return &misplaced
}

// countAttempts returns how many pods with this name the model has in flight. A pod that is deleted and recreated can make it two.
func (p *pass) countAttempts(name string) (n int) {
	if p.sortedAttempts == nil {
		p.sortedAttempts = p.model.Attempts()
		slices.Sort(p.sortedAttempts)
	}
	for i, _ := slices.BinarySearch(p.sortedAttempts, name); i < len(p.sortedAttempts) && p.sortedAttempts[i] == name; i++ {
		n++
	}
	return n
}

func blameOf(gate string) trace.Plugins {
	if gate == "" {
		return 0
	}
	for plugin := range trace.FakePlugins.All() {
		if plugin.String() == gate {
			return plugin.Set()
		}
	}
	return trace.FakePlugins // An unknown plugin name must match nothing, and the model never blames all the plugins.
}

// doubled reports whether the pod is in two places at once.
func (m *misplacement) doubled() bool {
	return !m.duplicatesAllowed && (m.listed > 1 || m.listed == 1 && m.want.Place == trace.InFlight)
}

// forgotten reports whether the pod has an open attempt, but is not listed at all.
func (m *misplacement) forgotten() bool { return m.want.Place == trace.InFlight && len(m.entries) == 0 }

// leaked reports whether the pod is listed in flight after its attempt has ended. A deleted pod's open attempt may be listed.
func (m *misplacement) leaked() bool { return m.flights > m.attempts && !m.wrongPlace && !m.doubled() }

// involves reports whether the pod is in the wrong place, and the wanted or the actual place satisfies a predicate.
func (m *misplacement) involves(predicate func(trace.Place) bool) bool {
	return m.wrongPlace && (predicate(m.want.Place) || predicate(m.got.Place))
}

// wrongOnNode reports whether the pod is in the wrong place, and either is or should be assumed or bound.
func (m *misplacement) wrongOnNode() bool { return m.involves(trace.Place.OnNode) }

// wrongExistence reports whether the pod is queued although it should be gone, or gone although it should be queued.
func (m *misplacement) wrongExistence() bool { return m.involves(gone) && !m.wrongOnNode() }

// wrongInGroup reports whether the pod is in the wrong pool, and either is or should be incomplete or pending.
func (m *misplacement) wrongInGroup() bool {
	return m.involves(outsideEntry) && !m.involves(gone) && !m.wrongOnNode()
}

func gone(p trace.Place) bool         { return p == trace.Gone }
func outsideEntry(p trace.Place) bool { return p == trace.Incomplete || p == trace.Pending }

// amongPools reports whether the wanted and the actual place are both among active, backoff, unschedulable and gated.
func (m *misplacement) amongPools() bool {
	return m.wrongPlace && !m.involves(trace.Place.OnNode) && !m.involves(gone) && !m.involves(outsideEntry)
}

// wrongBlame reports whether the pod is in the right pool, but the queue has newly named the wrong plugin as its gate.
func (m *misplacement) wrongBlame() bool {
	return m.amongPools() && m.want.Places.Has(m.got.Place) && m.got.Gate != m.from.Gate
}

// wrongPool reports whether the pod is in the wrong pool. Exactly one of notWoken, wokenNeedlessly and misrouted then holds.
func (m *misplacement) wrongPool() bool { return m.amongPools() && !m.wrongBlame() }

// notWoken reports whether something should have woken the pod, but the pod has not moved or has been parked.
func (m *misplacement) notWoken() bool {
	unmoved := m.got.Place == m.from.Place
	parked := m.got.Place == trace.Unschedulable || m.got.Place == trace.Gated && unmoved
	return m.wrongPool() && (parked && (m.dueToTime() || m.from.Place != trace.Gone) || unmoved && m.op == trace.Activate)
}

// wokenNeedlessly reports whether the pod is in another pool although it should be parked until something wakes it.
// A pod whose gate is still closed does not count: skippedGates covers that case.
func (m *misplacement) wokenNeedlessly() bool {
	stillGated := m.want.Place == trace.Gated && m.from.Place == trace.Gated && m.want.Closed == 0
	return m.wrongPool() && !m.notWoken() && (m.want.Place == trace.Unschedulable || stillGated)
}

// misrouted reports whether the pod was rightly added or woken, but the gates or its backoff put it in the wrong pool.
func (m *misplacement) misrouted() bool {
	return m.wrongPool() && !m.notWoken() && !m.wokenNeedlessly()
}

// skippedGates reports whether a gate should have held the pod. A pod that merely stays in backoff too long does not count.
func (m *misplacement) skippedGates() bool {
	return m.misrouted() && m.want.Place == trace.Gated && m.got.Place != trace.Gated && (m.got.Place != m.from.Place || !m.dueToTime())
}

// dueToTime reports whether the clock, and not the step, decided where the pod should be.
// Overdue is true only just after the clock has passed the pod's timeout.
func (m *misplacement) dueToTime() bool { return m.op == trace.Advance || m.want.Overdue }

// reportPlace reports a misplaced pod. If the place itself is right, the message names the node or the gate that differs.
func (p *pass) reportPlace(m *misplacement, symptom string) {
	want, got := formatPlaces(m.want.Places), formatListed(m.entries)
	if want == got {
		want += nodeOrGate(m.want.Node, cmp.Or(strings.Join(m.want.Blame.Names(), " or "), "another plugin"))
		got += nodeOrGate(m.got.Node, m.got.Gate)
	}
	p.reportPod(m.want.Name, symptom, "pod "+m.want.Name, want, got)
}

// formatPlaces formats the places that the model allows for a pod. It abbreviates the set of all pools to "queued".
func formatPlaces(places model.Places) string {
	return strings.Replace(places.String(), anyPool, "queued", 1)
}

var anyPool = model.AnyPool.String()

func formatListed(entries observation.Listing) string {
	if len(entries) == 0 {
		return trace.Gone.String()
	}
	var places []string
	for _, entry := range entries {
		places = append(places, entry.Place.String())
	}
	slices.Sort(places)
	return strings.Join(places, " and ")
}

func nodeOrGate(node, gate string) string {
	if node != "" {
		return " on " + node
	}
	return " by " + cmp.Or(gate, "no plugin")
}
