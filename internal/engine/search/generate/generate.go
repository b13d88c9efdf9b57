// Package generate writes random traces.
//
// It plays each step on a private model, so that the next one is likely to
// matter, and it never sees the target: a trace depends only on the choices
// made, the target's profile, the run's scope and the faults to avoid.
package generate

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/trace"
)

// BlockSize is the number of traces that one generator writes in a seeded run.
const BlockSize = 100

// Seeded returns the source of one block of a run.
func Seeded(seed uint64, block int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(block))) }

// Generator writes traces, and steers each away from what the earlier ones did.
type Generator struct {
	profile    profile.Profile
	scope      profile.Scope
	guide      guide
	candidates int
	// avoid holds, for each fault that is steered around, the marks of which a trace forgoes one.
	avoid [][]string
}

// New returns a generator that has seen nothing yet. The scope must have been checked.
func New(p profile.Profile, scope profile.Scope) *Generator {
	return &Generator{profile: p, scope: scope, candidates: candidates}
}

// Trace writes one trace.
func (g *Generator) Trace(source kinds.Source) trace.Trace {
	d := kinds.Dice{Source: source}
	t := g.header(d)
	w := g.newWriter(t, d)
	openings := w.chooseThemes()
	w.chooseMix()
	w.open(openings)
	if w.Can.Has(profile.Concurrency) && !w.OneIn(5) {
		t.Schedule = w.schedule()
		w.writeBatches()
	} else if len(openings) > 0 {
		// The stage is worth most soon after it is set.
		w.write(len(w.steps) + kinds.Pick(w.Dice, 6, 10, 15, 30))
	} else {
		w.write(kinds.Pick(w.Dice, 12, 20, 30, 30, 45, 80))
	}
	t.Steps = w.steps
	return t
}

func (g *Generator) header(d kinds.Dice) trace.Trace {
	return trace.Trace{
		Format:   2,
		Settings: g.settings(d),
		Features: g.scope.Choose(g.profile, func(trace.Feature) bool { return d.OneIn(2) }),
	}
}

func (g *Generator) newWriter(header trace.Trace, d kinds.Dice) *writer {
	w := &writer{guide: &g.guide, candidates: g.candidates, without: g.scope.Without, early: header.Features[trace.PopFromBackoff]}
	w.forgone, w.takes = g.forgo(d), g.profile.Takes
	w.newModel = func() reference.Model {
		m := reference.New(header, g.profile.Traits)
		m.Count(nil)
		return m
	}
	w.Stage = kinds.Stage{Dice: d, Can: g.scope.Allows(g.profile, header.Features), Model: w.newModel(), Composites: [...]string{"p", "q"}}
	w.Own = slices.DeleteFunc(slices.Clone(g.profile.Own), func(own profile.OwnStep) bool { return slices.Contains(w.without, own.Form.Name()) })
	w.draft.Stage = &w.Stage
	return w
}

// settings keeps most timeouts short, since a queue with a ticker pays for every virtual second.
func (g *Generator) settings(d kinds.Dice) trace.Settings {
	const s = time.Second
	settings := trace.Settings{
		InitialBackoff:   kinds.Pick(d, s, s, 2*s, 3*s, 5*s, 1500*time.Millisecond, 250*time.Millisecond),
		MaxBackoff:       kinds.Pick(d, 10*s, 10*s, 2*s, 4*s, 7*s, 20*s, time.Minute, 2500*time.Millisecond, 0),
		MaxUnschedulable: kinds.Pick(d, 5*s, 10*s, 10*s, 15*s, 20*s, 20*s, 45*s, time.Minute),
	}
	if d.OneIn(32) {
		settings.MaxUnschedulable = trace.DefaultSettings().MaxUnschedulable
	}
	if !g.profile.Capabilities.Has(profile.FineBackoff) {
		settings.InitialBackoff = max(settings.InitialBackoff.Truncate(s), s)
		settings.MaxBackoff = settings.MaxBackoff.Truncate(s)
	}
	if g.profile.Capabilities.Has(profile.Auditing) {
		// Timers are the queue's business, and a plugin must have the usual time to wake a pod by itself.
		settings = trace.DefaultSettings()
	}
	settings, _ = g.scope.Fix(settings) // Scope.Check has reported any error.
	return settings
}
