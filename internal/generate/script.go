package generate

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// mostAtOnce keeps the orders of a batch few, and so its check cheap.
const mostAtOnce = 4

// Script writes a trace from proposals that somebody else makes, with no mix.
// A proposal stands for the same step whatever came before it, or for none, so
// that to drop one or to lower one of its choices makes the trace simpler.
type Script struct {
	w      *writer
	header trace.Trace
	// batch is where the last steps that run at once begin.
	batch int
}

// Script starts a trace whose settings and feature gates come from a source.
func (g *Generator) Script(source ops.Source) *Script {
	d := ops.Dice{Source: source}
	header := g.header(d)
	w := g.newWriter(header, d)
	w.Pods, w.Groups = len(ops.PodNames), len(ops.GroupNames)
	w.Can &^= capability.Namespaces // The proposals name the pods.
	w.chooseOwn()
	if w.Can.Has(capability.Concurrency) {
		header.Schedule = w.schedule()
	}
	return &Script{w: w, header: header}
}

// Ops returns the kinds of step that can be proposed, each as many times as its weight.
func (s *Script) Ops() []trace.Op { return s.w.weightedOps(func() int { return 1 }) }

// Propose adds a step of some kind for a pod, if it applies. The source makes its other choices.
func (s *Script) Propose(op trace.Op, pod string, source ops.Source) {
	w := s.w
	w.Source = source
	joins := w.Can.Has(capability.Concurrency) && w.OneIn(8)
	if !w.draft.Draw(op, pod) || !w.allowed(&w.draft.Step) {
		return
	}
	step, batch := w.draft.Step, w.steps[s.batch:]
	if !joins || len(batch) == 0 || len(batch) == mostAtOnce || !ops.CanJoin(batch, step, w.Can) {
		s.batch = len(w.steps)
	}
	step.Concurrent = s.batch < len(w.steps)
	w.take(step)
}

// Trace returns the trace so far. It has at least one step.
func (s *Script) Trace() trace.Trace {
	t := s.header
	t.Steps = s.w.steps
	if len(t.Steps) == 0 {
		t.Steps = []trace.Step{{Op: trace.Add, Pod: ops.PodNames[0]}}
	}
	return t
}
