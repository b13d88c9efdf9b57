package model

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// someSteps has at least one step of each type. P stands for a pod name.
const someSteps = `add P; add P; add P priority=1 nominated=n1; add P gates hold; add P group=g; add P group=g hold; add P group=h;
	update P label toleration; update P drop-gates unhold; update P hold; update P nominated=n2; update P nominated=;
	delete P; withdraw P; gate P; ungate P; pop; pop; pop; pop; pop wait; pop wait; fail P fit; fail P error;
	fail P affinity pending=quota; done P; event node; event quota only=P; activate P; advance 700ms; advance 20s; advance 70s;
	nominate P n1; nominate P none; assume P n1; assume P n1 exclusive; bind P; bind P error; restart; lag; catch-up; catch-up;
	add-group g; add-group h priority=1; delete-group g; end-group g success; end-group g rejected; end-group h error;
	relist; stall P; land P; fail P fit nominate; fail P fit nominate=n1; expect P active; do resync;
	add-composite p; add-composite p parent=g; add-composite g parent=p; add-group g parent=p; add-group h parent=g; update-group g;
	update-composite p; delete-composite p; delete-composite g; end-group p error; activate P b; event quota except=P; event pod`

// Any step is allowed in any state, so no sequence of calls may make the model panic or leave a pod with no possible state.
func TestRandomCallsNeverBreakTheModel(t *testing.T) {
	names := []string{"a", "b", "c"}
	steps := parse(t, "close").Steps
	for _, name := range names {
		steps = append(steps, parse(t, strings.ReplaceAll(someSteps, "P", name)).Steps...)
	}
	for _, op := range trace.Ops() {
		if !slices.ContainsFunc(steps, func(s trace.Step) bool { return s.Op == op }) {
			t.Errorf("someSteps lacks %s", op)
		}
	}
	for seed := range uint64(1500) {
		u := user{Rand: rand.New(rand.NewPCG(seed, 0)), steps: steps, names: names}
		m := u.newModel()
		for range 80 {
			m = u.move(m)
			m.Gauges()
			for pod := range m.Pods() {
				if !pod.Places.Has(pod.Place) || pod.Earliest > pod.Latest {
					t.Fatalf("seed %d: %+v", seed, pod)
				}
			}
		}
	}
}

// user calls the model's methods at random.
type user struct {
	*rand.Rand
	steps []trace.Step
	names []string
}

func pick[T any](u user, from ...T) T { return from[u.IntN(len(from))] }

func (u user) newModel() *Model {
	rarely := func() bool { return u.IntN(5) == 0 }
	settings := trace.Settings{
		InitialBackoff:   pick(u, 0, time.Second, time.Minute),
		MaxBackoff:       pick(u, 0, 10*time.Second, time.Hour),
		MaxUnschedulable: pick(u, time.Nanosecond, 5*time.Second, time.Minute),
	}
	return New(settings, trace.Features{trace.PopFromBackoff: !rarely(), trace.PublishNode: rarely()}, Traits{
		NoGates: rarely(), NoHints: rarely(), NoBackoff: rarely(), NoTimeout: rarely(), InFlightLimit: pick(u, 0, 0, 1),
		ActiveCountsInFlight: rarely(), FailClearsNomination: rarely(), FailKeepsPublished: rarely(),
		FreedNodeWakes: rarely(), WholeGroups: rarely(), TieBreak: pick(u, ByStamp, ByCreation, AnyOrder),
	})
}

// move makes a random call on a model, and returns the model to continue with.
func (u user) move(m *Model) *Model {
	step := pick(u, u.steps...)
	switch u.IntN(8) {
	case 0:
		history := History{Delay: pick(u, 0, time.Second), Steps: []trace.Step{step, pick(u, u.steps...), pick(u, u.steps...)}}
		history.Popped = pick(u, nil, nil, u.versions(m))
		if explained, _ := m.explain(history, anyOrder); explained != nil {
			return explained
		}
	case 1:
		m.See(pick(u, u.names...), trace.Place(u.IntN(int(contract.NumPlaces))), pick(u, 0, 0, trace.HoldPlugin.Set()))
		m.Popped(u.versions(m))
	case 2, 3:
		m.Play(step)
	default:
		m.Fits(step)
		m.Apply(step)
		m.Advance(step.Duration + pick(u, 0, Tick))
	}
	return m
}

// versions returns a random result for a pop: usually the right pods, and otherwise arbitrary pods.
func (u user) versions(m *Model) []Version {
	if p := m.first(); p != nil && u.IntN(3) > 0 {
		return versionsOf(m.entryOf(p))
	}
	return firstVersions(pick(u, u.names...) + " " + pick(u, "", "", "a"))
}
