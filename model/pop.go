package model

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// popper is the state of the goroutine that calls Pop. There is only one such goroutine.
type popper uint8

const (
	idle popper = iota
	// immediate is a pop that found a poppable pod when it started, so it must take the best one.
	immediate
	// waiting is a pop that is still running during later or concurrent steps.
	waiting
)

// Version identifies one version of a pod. Generation counts the adds and updates under that Name.
type Version struct {
	Name       string
	Generation int64
}

// MismatchReason says what is wrong with the result of a pop.
type MismatchReason uint8

// The reasons for a mismatch.
const (
	NotPoppable MismatchReason = iota
	OutOfTurn
	StaleVersion
	WrongMembers
	// WrongTie is like OutOfTurn, for two keys of equal priority. Only the model for queues of keys reports it.
	WrongTie
	// PoppedDeleted and PoppedTwice mean that the pod is deleted, or already in flight. Only the invariants model reports them.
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
		m.popper = immediate
	}
}

// waits reports whether a pop that starts now will still be running during other steps.
func (m *Model) waits(pop *trace.Step) bool { return pop.Concurrent || !m.Poppable() }

// checkPop returns the model's pods for the versions that a pop returned, or a mismatch if the pop is wrong.
func (m *Model) checkPop(versions []Version) ([]*pod, *Mismatch) {
	pods := make([]*pod, len(versions))
	for i, v := range versions {
		p := m.byName[v.Name]
		switch {
		case p == nil || !p.states.some(func(s state) bool { return m.mayPop(p, s) }):
			return nil, &Mismatch{NotPoppable, m.wantedPop(), v.Name + ", which is " + m.describePlace(v.Name)}
		case v.Generation != p.generation:
			return nil, &Mismatch{StaleVersion, fmt.Sprintf("version %d of %s", p.generation, p.name), fmt.Sprintf("version %d", v.Generation)}
		}
		pods[i] = p
	}
	if mismatch := m.checkMembers(pods); mismatch != nil {
		return nil, mismatch
	}
	if m.contended {
		return pods, nil
	}
	if !m.inTurn(pods[0], m.pods) {
		return nil, &Mismatch{OutOfTurn, m.wantedPop(), pods[0].name}
	}
	if rival := m.betterOnSameTick(pods[0]); rival != nil {
		return nil, &Mismatch{OutOfTurn, fmt.Sprintf("%s, whose backoff had also ended by %s", rival.name, m.now.Round(time.Millisecond)), pods[0].name}
	}
	return pods, nil
}

// describePlace describes a pod's possible places for a mismatch. For a pod in backoff, it adds when the backoff ends.
func (m *Model) describePlace(name string) string {
	pod := m.Pod(name)
	if pod.Places != only(trace.Backoff) {
		return pod.Places.String()
	}
	return fmt.Sprintf("in backoff until %s; it is now %s", pod.Earliest.Round(time.Millisecond), m.now.Round(time.Millisecond))
}

func (m *Model) wantedPop() string {
	if p := m.first(); p != nil {
		return p.name
	}
	return "no pod"
}

// checkMembers returns a mismatch unless the pop took exactly one whole entry.
// A member that may be pending can be left behind, and is then known to be pending.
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
			m.startRecording(p, state{queueingParams: s.in(trace.InFlight).queueingParams}, next)
		})
		p.overlapping = nil
		p.pops++
	}
	m.popper = idle
}
