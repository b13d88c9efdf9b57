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

// Misplacement is one pod that the target does not list as the model has it. Its
// methods name the ways in which the two can differ. Just one row holds:
//
//	want                  got                      method          finding
//	one place             two                      doubled         membership/one-place:doubled, or binding/once
//	in flight             nothing                  forgotten       membership/in-flight
//	no attempt            in flight                leaked          membership/in-flight
//	on a node, or not     the reverse              wrongOnNode     binding/once
//	gone, or not          the reverse              wrongExistence  membership/one-place:ghost or lost
//	waiting for a group   in its entry, or reverse wrongInGroup    group/member
//	held by one gate      by another               wrongBlame      membership/gates:wrong-blame
//	active or backoff     parked, or unmoved       stayed          membership/wake:missed, or membership/activate
//	unschedulable         any other pool           roused          membership/wake:needless
//	gated                 past the gates           pastGates       membership/gates:skipped
//	on its way to a pool  another pool             diverted        by that pool: timing/backoff, membership/gates:needless or one-place:misplaced
//
// A gated pod whose gate has opened waits for a wake, as an unschedulable one does.
// Where time and not a step was at work, stayed and roused are timing/timeout instead.
type Misplacement struct {
	Want model.Pod
	// From and Got are the pod's entries before and after the step, Got outside flight.
	From, Got target.Member
	// Op is the kind of that step.
	Op trace.Op

	entries observation.Listing
	// listed counts the entries outside flight, flights those in it, and attempts those that the model has open.
	listed, flights, attempts int
	// astray says that the model cannot have the pod where it is listed, once.
	astray bool
	// repeats says that the queue may hold a pod more than once, as one of keys does.
	repeats bool
}

// narrowByListing narrows the model by the listing, pod by pod, and returns the first that does not fit, or nil.
func (p *Pass) narrowByListing() *Misplacement {
	accounted, attempts := 0, p.Model.Attempts()
	slices.Sort(attempts)
	for i := range p.Pods {
		entries := p.After.Listing.Of(p.Pods[i].Name)
		accounted += len(entries)
		if s := p.sight(&p.Pods[i], entries, attempts); s != nil {
			return s
		}
	}
	if accounted == len(p.After.Listing) {
		return nil
	}
	// The listing has a pod that the model does not know.
	for _, member := range p.After.Listing {
		pod := p.Model.Pod(member.Name)
		if s := p.sight(&pod, p.After.Listing.Of(member.Name), attempts); s != nil {
			return s
		}
	}
	return nil
}

// sight tells the model where one pod is. It returns nil if that fits.
func (p *Pass) sight(pod *model.Pod, entries observation.Listing, sortedAttempts []string) *Misplacement {
	s := Misplacement{Want: *pod, entries: entries, repeats: p.Model.AllowsDuplicates()}
	for _, entry := range entries {
		if entry.Place == trace.InFlight {
			s.flights++
		} else {
			s.Got = entry
			s.listed++
		}
	}
	first, _ := slices.BinarySearch(sortedAttempts, pod.Name)
	for i := first; i < len(sortedAttempts) && sortedAttempts[i] == pod.Name; i++ {
		s.attempts++
	}
	if pod.Place != trace.InFlight && !s.doubled() {
		s.astray = !p.Model.See(pod.Name, s.Got.Place, blameOf(s.Got.Gate)) || s.Got.Node != pod.Node
		pod.Place = s.Got.Place // For the rules of the state, which come next. Want keeps the model's.
	}
	if !s.doubled() && !s.forgotten() && !s.astray && !s.leaked() {
		return nil
	}
	sighting := s
	sighting.From, sighting.Op = p.Before.Listing.Find(pod.Name), p.Step.Op
	return &sighting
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
	return trace.FakePlugins // No pod is blamed on all of them.
}

// doubled: the pod stands in two places.
func (s *Misplacement) doubled() bool {
	return !s.repeats && (s.listed > 1 || s.listed == 1 && s.Want.Place == trace.InFlight)
}

// forgotten: its attempt is open, and not listed.
func (s *Misplacement) forgotten() bool { return s.Want.Place == trace.InFlight && len(s.entries) == 0 }

// leaked: an attempt that has ended is listed. That of a deleted pod may be listed or not.
func (s *Misplacement) leaked() bool { return s.flights > s.attempts && !s.astray && !s.doubled() }

// either reports whether the pod is astray, and is or should be in such a place.
func (s *Misplacement) either(such func(trace.Place) bool) bool {
	return s.astray && (such(s.Want.Place) || such(s.Got.Place))
}

// wrongOnNode: it is on a node and should not be, or the reverse.
func (s *Misplacement) wrongOnNode() bool { return s.either(trace.Place.OnNode) }

// wrongExistence: it is queued and should be gone, or the reverse.
func (s *Misplacement) wrongExistence() bool { return s.either(gone) && !s.wrongOnNode() }

// wrongInGroup: it waits outside its group's entry and should not, or the reverse.
func (s *Misplacement) wrongInGroup() bool {
	return s.either(outsideEntry) && !s.either(gone) && !s.wrongOnNode()
}

func gone(p trace.Place) bool         { return p == trace.Gone }
func outsideEntry(p trace.Place) bool { return p == trace.Incomplete || p == trace.Pending }

// amongPools: it is, and should be, in one of the four pools that any pod passes through.
func (s *Misplacement) amongPools() bool {
	return s.astray && !s.either(trace.Place.OnNode) && !s.either(gone) && !s.either(outsideEntry)
}

// wrongBlame: its pool is right, and the gate that has come to hold it is not.
func (s *Misplacement) wrongBlame() bool {
	return s.amongPools() && s.Want.Places.Has(s.Got.Place) && s.Got.Gate != s.From.Gate
}

// A pod in the wrong one of those pools has stayed, has been roused, or has been diverted.
func (s *Misplacement) wrongPool() bool { return s.amongPools() && !s.wrongBlame() }

// stayed: something should have woken it, and it has not moved or has been parked.
func (s *Misplacement) stayed() bool {
	unmoved := s.Got.Place == s.From.Place
	parked := s.Got.Place == trace.Unschedulable || s.Got.Place == trace.Gated && unmoved
	return s.wrongPool() && (parked && (s.timed() || s.From.Place != trace.Gone) || unmoved && s.Op == trace.Activate)
}

// roused: it should be waiting for a wake, and is in another pool, be it woken or never parked.
// A pod whose gate is still closed waits for that.
func (s *Misplacement) roused() bool {
	stillGated := s.Want.Place == trace.Gated && s.From.Place == trace.Gated && s.Want.Closed == 0
	return s.wrongPool() && !s.stayed() && (s.Want.Place == trace.Unschedulable || stillGated)
}

// diverted: it was on its way, and the gates or its backoff have put it in the wrong pool.
func (s *Misplacement) diverted() bool { return s.wrongPool() && !s.stayed() && !s.roused() }

// pastGates: it has been diverted, and the gates should have held it. While it sits in backoff they are not due.
func (s *Misplacement) pastGates() bool {
	return s.diverted() && s.Want.Place == trace.Gated && s.Got.Place != trace.Gated && (s.Got.Place != s.From.Place || !s.timed())
}

// timed reports whether time, rather than the step, should have moved the pod or not.
// A pod is overdue only if the clock has just passed the timeout of its stay among the parked.
func (s *Misplacement) timed() bool { return s.Op == trace.Advance || s.Want.Overdue }

// objectTo objects to a pod's place.
func (p *Pass) objectTo(s *Misplacement, symptom string) {
	want, got := wanted(s.Want.Places), placesOf(s.entries)
	if want == got {
		want += detail(s.Want.Node, cmp.Or(strings.Join(s.Want.Blame.Names(), " or "), "another plugin"))
		got += detail(s.Got.Node, s.Got.Gate)
	}
	p.ReportOf(s.Want.Name, symptom, "pod "+s.Want.Name, want, got)
}

// wanted spells the places that a pod may be in.
func wanted(places model.Places) string {
	return strings.Replace(places.String(), anyPool, "queued", 1)
}

var anyPool = model.AnyPool.String()

func placesOf(entries observation.Listing) string {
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

func detail(node, gate string) string {
	if node != "" {
		return " on " + node
	}
	return " by " + cmp.Or(gate, "no plugin")
}
