// Package generate writes random traces.
//
// It plays each step on a private model, so that the next one is likely to
// matter, and it never sees the target: a trace depends only on the choices
// made, the target's profile and the run's scope.
package generate

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// BlockSize is the number of traces that one generator writes in a seeded run.
const BlockSize = 100

// Source makes the choices. IntN returns a number from 0 to n-1.
type Source interface{ IntN(n int) int }

// Seeded returns the source of one block of a run.
func Seeded(seed uint64, block int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(block))) }

// Generator writes traces, and steers each away from what the earlier ones did.
type Generator struct {
	profile profile.Profile
	scope   profile.Scope
	guide   guide
}

// New returns a generator that has seen nothing yet. The scope must have been checked.
func New(p profile.Profile, scope profile.Scope) *Generator {
	return &Generator{profile: p, scope: scope}
}

// Trace writes one trace.
func (g *Generator) Trace(source Source) trace.Trace {
	d := dice{source}
	t := trace.Trace{
		Settings: g.settings(d),
		Features: g.scope.Choose(g.profile, func(trace.Feature) bool { return d.oneIn(2) }),
	}
	w := &writer{
		dice:  d,
		can:   g.profile.With(t.Features),
		guide: &g.guide,
		model: model.New(t.Settings, t.Features, g.profile.Traits),
		early: t.Features[trace.PopFromBackoff],
	}
	if !g.scope.Concurrent {
		w.can &^= profile.Concurrency
	}
	w.chooseMix()
	if w.can.Has(profile.Concurrency) && !d.oneIn(3) {
		t.Schedule = uint64(1 + d.IntN(1<<20))
		w.write(1 + d.IntN(pick(d, 4, 8, 16)))
		w.writeBatch()
	} else {
		w.write(pick(d, 12, 20, 30, 30, 45, 80))
	}
	t.Steps = w.steps
	return t
}

// settings keeps most timeouts short, since a queue with a ticker pays for every virtual second.
func (g *Generator) settings(d dice) trace.Settings {
	const s = time.Second
	settings := trace.Settings{
		InitialBackoff:   pick(d, s, s, 2*s, 3*s, 5*s, 1500*time.Millisecond, 250*time.Millisecond),
		MaxBackoff:       pick(d, 10*s, 10*s, 2*s, 4*s, 7*s, 20*s, time.Minute, 2500*time.Millisecond, 0),
		MaxUnschedulable: pick(d, 5*s, 10*s, 10*s, 15*s, 20*s, 20*s, 45*s, time.Minute),
	}
	if d.oneIn(32) {
		settings.MaxUnschedulable = trace.DefaultSettings().MaxUnschedulable
	}
	if !g.profile.Capabilities.Has(profile.FineBackoff) {
		settings.InitialBackoff = max(settings.InitialBackoff.Truncate(s), s)
		settings.MaxBackoff = settings.MaxBackoff.Truncate(s)
	}
	settings, _ = g.scope.Fix(settings) // Scope.Check has reported any error.
	return settings
}

// writer writes the steps of one trace.
type writer struct {
	dice
	mix
	can   profile.Capability
	guide *guide
	model *model.Model
	early bool
	steps []trace.Step
	// last holds, for each pod, the situation of the last step that concerned it.
	last   [len(podNames)]uint32
	census [trace.Bound + 1]int
}

func (w *writer) write(n int) {
	w.steps = slices.Grow(w.steps, n)
	for len(w.steps) < n {
		step := w.choose(w.allowed)
		w.take(step)
		if step.Op == trace.Pop && w.oneIn(12) {
			w.repeatLap()
		} else if w.crowded && w.oneIn(2) {
			w.sweep(step)
		}
	}
}

func (w *writer) take(step trace.Step) {
	w.steps = append(w.steps, step)
	w.model.Play(step)
}

// allowed keeps a pod from being handed back to a waiting pop unless
// concurrency is on, since those two calls race.
func (w *writer) allowed(step *trace.Step) bool {
	races := step.Op == trace.Fail || step.Op == trace.Bind
	return !races || !w.model.Popping() || w.can.Has(profile.Concurrency)
}

// sweep does to the other pods what a step did to one, so that several meet in one place.
func (w *writer) sweep(first trace.Step) {
	if first.Op != trace.Add && first.Op != trace.Pop && first.Op != trace.Fail && first.Op != trace.Assume {
		return
	}
	for focus := range w.pods {
		if first.Op == trace.Pop && w.oneIn(2) {
			// Pods that move in lockstep would all have seen the same.
			w.take(w.choose(happensAround))
		}
		c := candidate{step: trace.Step{Op: first.Op}, focus: focus}
		if _, ok := w.complete(&c); ok && w.allowed(&c.step) {
			w.take(c.step)
		}
	}
}

func happensAround(step *trace.Step) bool { return step.Op == trace.Event || step.Op == trace.Advance }

// repeatLap repeats the steps since the pop before the last one, so that whatever accumulates has time to.
func (w *writer) repeatLap() {
	const longestLap = 5
	for length := 2; length <= longestLap && length < len(w.steps); length++ {
		if w.steps[len(w.steps)-1-length].Op != trace.Pop {
			continue
		}
		for range length * pick(w.dice, 2, 3, 5, 10, 70) {
			step := w.steps[len(w.steps)-length]
			if !w.model.Applies(step) || !w.allowed(&step) {
				return
			}
			w.take(step)
		}
		return
	}
}

// dice adds the usual throws to a source.
type dice struct{ Source }

func (d dice) oneIn(n int) bool { return d.IntN(n) == n-1 }

func pick[T any](d dice, options ...T) T { return options[d.IntN(len(options))] }
