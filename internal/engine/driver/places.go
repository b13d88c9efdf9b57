package driver

import (
	"fmt"
	"strings"

	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// checkPlaces compares the listing with the model, pod by pod.
func (r *run) checkPlaces(m *model.Model, op trace.Op, before *observation) *Violation {
	attempts := m.Attempts()
	accounted := 0
	for pod := range m.Pods() {
		s := r.seen.sighting(pod.Name)
		accounted += s.listed + s.inFlight
		if v := r.checkPlace(m, &pod, s, attempts, op, before); v != nil {
			return v
		}
	}
	if accounted < len(r.seen.members) {
		for _, member := range r.seen.members {
			pod := m.Pod(member.Name)
			if v := r.checkPlace(m, &pod, r.seen.sighting(pod.Name), attempts, op, before); v != nil {
				return v
			}
		}
	}
	return r.checkEntries(m)
}

func (r *run) checkPlace(m *model.Model, pod *model.Pod, s sighting, attempts []string, op trace.Op, before *observation) *Violation {
	flying := pod.Place == trace.InFlight
	var id string
	switch {
	case s.listed > 1 || s.listed == 1 && flying:
		id = rules.OnePlace.ID("doubled")
		if pod.Place.OnNode() {
			id = rules.CountedOnce.ID("doubled")
		}
	case flying && s.inFlight == 0:
		id = rules.InFlight.ID("forgotten")
	case !flying && (!m.See(pod.Name, s.Place, blameOf(s.Gate)) || s.Node != pod.Node):
		id = misplacement(pod, before.place(pod.Name), s.Place, op, s.Gate != before.sighting(pod.Name).Gate)
	case s.inFlight > 0 && s.inFlight > countOf(pod.Name, attempts):
		// The attempt of a deleted pod may be listed or not, but one that has ended may not.
		id = rules.InFlight.ID("leaked")
	default:
		return nil
	}
	v := &Violation{ID: id, About: "pod " + pod.Name, Want: pod.Places.String(), Got: strings.Join(r.seen.places(pod.Name), " and ")}
	if v.Want == v.Got {
		v.Want += detail(pod.Node, strings.Join(pod.Blame.Names(), " or "))
		v.Got += detail(s.Node, s.Gate)
	}
	return v
}

func detail(node, gate string) string {
	if node != "" {
		return " on " + node
	}
	return " by " + gate
}

func countOf(name string, names []string) (n int) {
	for _, other := range names {
		if other == name {
			n++
		}
	}
	return n
}

func blameOf(gate string) trace.Plugins {
	if gate == "" {
		return 0
	}
	for plugin := range trace.Cast.All() {
		if plugin.String() == gate {
			return plugin.Set()
		}
	}
	return trace.Cast // No pod is blamed on all of them.
}

// misplacement names the rule that a pod breaks by going from one place to another, where it should not be.
func misplacement(want *model.Pod, from, got trace.Place, op trace.Op, newBlame bool) string {
	timed := op == trace.Advance || want.Overdue
	stillParked := got.Parked() && (got == from || got == trace.Unschedulable)
	// Such a pod waits for a wake, and not for a gate to open.
	asleep := want.Place == trace.Unschedulable || want.Place == trace.Gated && from == trace.Gated && want.Closed == 0
	switch {
	case want.Place.OnNode():
		return rules.CountedOnce.ID("missing")
	case got.OnNode():
		return rules.CountedOnce.ID("stray")
	case want.Place == trace.Gone:
		return rules.OnePlace.ID("ghost")
	case got == trace.Gone:
		return rules.OnePlace.ID("lost")
	case want.Place == trace.Incomplete:
		return rules.GroupMember.ID("not-incomplete")
	case want.Place == trace.Pending:
		return rules.GroupMember.ID("not-pending")
	case got == trace.Incomplete || got == trace.Pending:
		return rules.GroupMember.ID("stranded")
	case want.Places.Has(got) && newBlame:
		return rules.Gates.ID("wrong-blame")
	case stillParked && timed:
		return rules.Timeout.ID("late")
	case op == trace.Activate && got == from:
		return rules.Activate.ID("ignored")
	case stillParked && from != trace.Gone:
		return rules.Wake.ID("missed")
	case asleep && timed:
		return rules.Timeout.ID("early")
	case asleep:
		return rules.Wake.ID("needless")
	case got == trace.Gated:
		return rules.Gates.ID("needless")
	case want.Place == trace.Gated && (got != from || !timed):
		return rules.Gates.ID("skipped")
	case got == trace.Active:
		return rules.Backoff.ID("early")
	case got == trace.Backoff:
		return rules.Backoff.ID("late")
	default:
		return rules.OnePlace.ID("misplaced")
	}
}

// checkEntries finds members of one group that wait in different places. The
// model judges each member alone, and so accepts that.
func (r *run) checkEntries(m *model.Model) *Violation {
	if len(r.cluster.groups) == 0 {
		return nil
	}
	places := map[string]trace.Place{}
	for pod := range m.Pods() {
		if pod.Group == "" || !pod.Place.Queued() {
			continue
		}
		if pod.Place == trace.Pending && m.OpenGroup() != pod.Group {
			return &Violation{ID: rules.GroupMember.ID("stranded"), About: "pod " + pod.Name, Want: "in its group's entry", Got: "pending"}
		}
		if other, ok := places[pod.Group]; ok && other != pod.Place {
			return &Violation{ID: rules.GroupEntry.ID("split"), About: "group " + pod.Group, Want: "one pool", Got: fmt.Sprintf("%s and %s", other, pod.Place)}
		}
		places[pod.Group] = pod.Place
	}
	return nil
}
