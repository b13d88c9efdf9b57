// Package generate writes random traces.
//
// It plays each step on a private model, so that the next one is likely to
// matter, and it never sees the target: a trace depends only on the choices
// made, the target's capabilities and the run's scope.
// It also turns the fuzzer's bytes into traces, and back.
package generate

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// BlockSize is the number of traces that one generator writes in a seeded run.
const BlockSize = 100

// Seeded returns the source of one block of a run.
func Seeded(seed uint64, block int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(block))) }

// Generator writes traces.
type Generator struct {
	info  capability.Info
	scope capability.Scope
}

// New returns a generator for a target. The scope must have been checked.
func New(info capability.Info, scope capability.Scope) *Generator {
	return &Generator{info: info, scope: scope}
}

// Trace writes one trace.
func (g *Generator) Trace(source ops.Source) trace.Trace {
	d := ops.Dice{Source: source}
	t := g.header(d)
	w := g.newWriter(t, d)
	openings := w.chooseThemes()
	w.chooseMix()
	w.open(openings)
	if w.Can.Has(capability.Concurrency) && !w.OneIn(5) {
		t.Schedule = w.schedule()
		w.writeBatches()
	} else if len(openings) > 0 {
		// The stage is worth most soon after it is set.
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
	w.Custom = slices.DeleteFunc(slices.Clone(g.info.Custom), func(own capability.CustomStep) bool { return slices.Contains(w.without, own.Form.Name()) })
	w.draft.DrawContext = &w.DrawContext
	return w
}

// settings keeps most timeouts short, since a queue with a ticker pays for every virtual second.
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
	if !g.info.Capabilities.Has(capability.FineBackoff) {
		settings.InitialBackoff = max(settings.InitialBackoff.Truncate(s), s)
		settings.MaxBackoff = settings.MaxBackoff.Truncate(s)
	}
	if g.info.System != nil {
		// Timers are the queue's business, and a plugin must have the usual time to wake a pod by itself.
		settings = trace.DefaultSettings()
	}
	settings, _ = g.scope.Fix(settings) // Scope.Check has reported any error.
	return settings
}
