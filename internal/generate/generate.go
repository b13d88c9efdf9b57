// Package generate writes random traces, and converts between traces and fuzz inputs.
//
// The generator plays each step on its own model, so that it can choose a next step that is likely to matter. It never calls the
// target: a trace depends only on the random source, the target's capabilities and the run's scope.
package generate

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// BlockSize is the number of traces in a block. A run draws each block from a separate random source.
const BlockSize = 100

// Seeded returns the random source for one block of a run.
func Seeded(seed uint64, block int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(block))) }

// Generator writes random traces for one target and scope.
type Generator struct {
	info  capability.Info
	scope capability.Scope
}

// New returns a generator for a target. The scope must have passed [capability.Scope.Check].
func New(info capability.Info, scope capability.Scope) *Generator {
	return &Generator{info: info, scope: scope}
}

// Trace writes one trace, and takes all its random choices from source.
func (g *Generator) Trace(source ops.Source) trace.Trace {
	d := ops.Dice{Source: source}
	t := g.header(d)
	w := g.newWriter(t, d)
	openings := w.chooseThemes()
	w.chooseMix()
	w.takeOpenings(openings)
	if w.Can.Has(capability.Concurrency) && !w.OneIn(5) {
		t.Schedule = w.schedule()
		w.writeBatches()
	} else if len(openings) > 0 {
		// Keep the trace short: the objects that the opening steps create matter most in the next few steps.
		w.write(len(w.steps) + ops.Pick(w.Dice, 6, 10, 15, 30))
	} else {
		w.write(ops.Pick(w.Dice, 12, 20, 30, 30, 45, 80))
	}
	t.Steps = w.steps
	return t
}

func (g *Generator) header(d ops.Dice) trace.Trace {
	return trace.Trace{
		Format:   2,
		Settings: g.settings(d),
		Features: g.scope.Choose(g.info, func(trace.Feature) bool { return d.OneIn(2) }),
	}
}

func (g *Generator) newWriter(header trace.Trace, d ops.Dice) *writer {
	w := &writer{without: g.scope.Without, info: g.info}
	m := capability.ContractModel(header, g.info.Traits)
	m.Count(nil)
	w.DrawContext = ops.DrawContext{Dice: d, Can: g.scope.Allows(g.info, header.Features), Model: m, Composites: [...]string{"p", "q"}}
	w.Custom = slices.DeleteFunc(slices.Clone(g.info.Custom), func(custom capability.CustomStep) bool {
		leftOut := func(f capability.Form) bool { return slices.Contains(w.without, f.Name()) }
		return leftOut(custom.Form) || slices.ContainsFunc(custom.Then, leftOut) || custom.Feature != "" && !header.Features[custom.Feature]
	})
	w.draft.DrawContext = &w.DrawContext
	return w
}

// settings draws the queue's durations. Most timeouts are short, because each virtual second costs CPU if a queue has a ticker.
func (g *Generator) settings(d ops.Dice) trace.Settings {
	const s = time.Second
	settings := trace.Settings{
		InitialBackoff:   ops.Pick(d, s, s, 2*s, 3*s, 5*s, 1500*time.Millisecond, 250*time.Millisecond),
		MaxBackoff:       ops.Pick(d, 10*s, 10*s, 2*s, 4*s, 7*s, 20*s, time.Minute, 2500*time.Millisecond, 0),
		MaxUnschedulable: ops.Pick(d, 5*s, 10*s, 10*s, 15*s, 20*s, 20*s, 45*s, time.Minute),
	}
	if d.OneIn(32) {
		settings.MaxUnschedulable = trace.DefaultSettings().MaxUnschedulable
	}
	if g.scope.Concurrent && d.OneIn(4) {
		settings.MaxBackoff = 0 // With no backoff a failed pod can be popped at once, so its requeue can race with Pop.
	}
	if !g.info.Capabilities.Has(capability.FineBackoff) {
		settings.InitialBackoff = max(settings.InitialBackoff.Truncate(s), s)
		settings.MaxBackoff = settings.MaxBackoff.Truncate(s)
	}
	if g.info.System != nil {
		// Timers are tested on queues. A short timeout would wake a pod here before a plugin's own hint had the chance.
		settings = trace.DefaultSettings()
	}
	settings, _ = g.scope.ApplySettings(settings) // Scope.Check has reported any error.
	return settings
}
