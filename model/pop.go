package model

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// popper is the state of the one goroutine that pops.
type popper uint8

const (
	idle popper = iota
	// prompt is a pop that found a pod ready, and so must take the best one.
	prompt
	// waiting is a pop that overlaps other steps. It takes the best of the pods that are ready first.
	waiting
)

// Version identifies one version of a pod: Generation counts the adds and updates of that Name.
type Version struct {
	Name       string
	Generation int64
}

// MismatchReason is a way in which the result of a pop can be wrong.
type MismatchReason uint8

// The faults of a pop.
const (
	NotPoppable MismatchReason = iota
	OutOfTurn
	StaleVersion
	WrongMembers
	// WrongTie is OutOfTurn among keys of one priority. Only a queue of keys is told the two apart.
	WrongTie
	// Only the invariants use these two: the pod has been deleted, or is in flight already.
	PoppedDeleted
	PoppedTwice
)

// Mismatch says why the model cannot accept the result of a pop.
type Mismatch struct {
	Reason    MismatchReason
	Want, Got string
}

func (m *Model) canPop(step *trace.Step) bool {
	full := m.traits.InFlightLimit > 0 && len(m.attempts) >= m.traits.InFlightLimit
	if m.popper != idle || full || m.groups.attempting() {
		return false
	}
	return step.Wait && !m.cluster.lagging || m.Poppable()
}

func (m *Model) startPop(step *trace.Step) {
	m.contended = step.Concurrent
	if m.waits(step) {
		m.popper = waiting
	} else {
		m.popper = prompt
	}
}

// waits reports whether a pop that starts now overlaps other steps.
func (m *Model) waits(pop *trace.Step) bool { return pop.Concurrent || !m.Poppable() }

// checkPop returns the pods that a pop returned, or why it should not have.
func (m *Model) checkPop(versions []Version) ([]*pod, *Mismatch) {
	pods := make([]*pod, len(versions))
	for i, v := range versions {
		p := m.byName[v.Name]
		switch {
		case p == nil || !p.states.some(func(s state) bool { return m.mayPop(p, s) }):
			return nil, &Mismatch{NotPoppable, m.wantedPop(), v.Name + ", which is " + m.whereabouts(v.Name)}
		case v.Generation != p.generation:
			return nil, &Mismatch{StaleVersion, fmt.Sprintf("version %d of %s", p.generation, p.name), fmt.Sprintf("version %d", v.Generation)}
		}
		pods[i] = p
	}
	if objection := m.checkMembers(pods); objection != nil {
		return nil, objection
	}
	if m.contended {
		return pods, nil
	}
	if !m.inTurn(pods[0], m.pods) {
		return nil, &Mismatch{OutOfTurn, m.wantedPop(), pods[0].name}
	}
	if rival := m.betterOnSameTick(pods[0]); rival != nil {
		return nil, &Mismatch{OutOfTurn, fmt.Sprintf("%s, whose backoff had ended too by %s", rival.name, m.now.Round(time.Millisecond)), pods[0].name}
	}
	return pods, nil
}

// whereabouts spells a pod's places and, if it backs off, the times.
func (m *Model) whereabouts(name string) string {
	pod := m.Pod(name)
	if pod.Places != only(trace.Backoff) {
		return pod.Places.String()
	}
	return fmt.Sprintf("%s until %s; it is now %s", pod.Places, pod.Earliest.Round(time.Millisecond), m.now.Round(time.Millisecond))
}

func (m *Model) wantedPop() string {
	if p := m.first(); p != nil {
		return p.name
	}
	return "no pod"
}

// checkMembers objects unless a pop took one whole entry. A member that it left, and that may be pending, is so.
func (m *Model) checkMembers(popped []*pod) *Mismatch {
	if len(popped) == 1 && popped[0].group == "" {
		return nil
	}
	taken := map[*pod]bool{}
	for _, p := range popped {
		taken[p] = true
	}
	entry := slices.DeleteFunc(m.entryOf(popped[0]), func(p *pod) bool { return !taken[p] && p.see(trace.Pending, 0) })
	if len(entry) == len(popped) && !slices.ContainsFunc(entry, func(p *pod) bool { return !taken[p] }) {
		return nil
	}
	return &Mismatch{WrongMembers, names(entry), names(popped)}
}

func names(pods []*pod) string {
	var list []string
	for _, p := range pods {
		list = append(list, p.name)
	}
	slices.Sort(list)
	return strings.Join(list, ", ")
}

// take ends a pop, and opens an attempt for each of its pods.
func (m *Model) take(pods []*pod) {
	if pods[0].group != "" {
		m.openGroup(pods[0])
	}
	for _, p := range pods {
		m.attempts = append(m.attempts, attempt{name: p.name, uid: p.uid, member: p.group != ""})
		m.change(p, func(s state, next *states) {
			m.startHearing(p, state{queueingParams: s.in(trace.InFlight).queueingParams}, next)
		})
		p.overheard = nil
		p.pops++
	}
	m.popper = idle
}
