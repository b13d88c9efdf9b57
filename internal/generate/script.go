package generate

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// maxScriptBatch keeps a batch small, because checking a batch means trying every order of its steps.
const maxScriptBatch = 4

// Script builds a trace from steps that the caller proposes, for a property-testing library that does its own shrinking.
// A proposal gives the same step, or no step, whatever came before it. So dropping a proposal, or lowering one of its random
// choices, makes the trace simpler.
type Script struct {
	w      *writer
	header trace.Trace
	// batch is the index of the first step of the last batch.
	batch int
}

// Script starts a trace, and draws its settings and feature gates from source.
func (g *Generator) Script(source ops.Source) *Script {
	d := ops.Dice{Source: source}
	header := g.header(d)
	w := g.newWriter(header, d)
	w.Pods, w.Groups = len(ops.PodNames), len(ops.GroupNames)
	w.Can &^= capability.Namespaces // Proposals name their pods themselves, without namespaces.
	w.limitCustomSteps()
	if w.Can.Has(capability.Concurrency) {
		header.Schedule = w.schedule()
	}
	return &Script{w: w, header: header}
}

// Ops returns the types of step that can be proposed, each repeated as many times as its weight.
func (s *Script) Ops() []trace.Op { return s.w.weightedOps(func() int { return 1 }) }

// Propose adds a step of the given type for a pod, if the step applies. Its options are drawn from source.
func (s *Script) Propose(op trace.Op, pod string, source ops.Source) {
	w := s.w
	w.Source = source
	joins := w.Can.Has(capability.Concurrency) && w.OneIn(8)
	if !w.draft.Draw(op, pod) || !w.allowed(&w.draft.Step) {
		return
	}
	step, batch := w.draft.Step, w.steps[s.batch:]
	if !joins || len(batch) == 0 || len(batch) == maxScriptBatch || !ops.CanJoin(batch, step, w.Can) {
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
