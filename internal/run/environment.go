package run

import (
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// environment is what exists around a queue from the start, because some step of the trace uses it.
type environment struct {
	ops.Extras
	nodes []string
	// concurrent is true if the trace has a batch.
	concurrent bool
}

func environmentOf(t trace.Trace) environment {
	needs := ops.TraceNeeds(t)
	extras := ops.Extras{Namespaces: needs.Has(capability.Namespaces), SecondProfile: needs.Has(capability.Profiles)}
	env := environment{Extras: extras, concurrent: needs.Has(capability.Concurrency)}
	for i := range t.Steps {
		env.addNode(t.Steps[i].Node)
		for _, expectation := range t.Steps[i].Expectations {
			if expectation.Subject == trace.NominatedPods {
				env.addNode(expectation.Name)
			}
		}
	}
	return env
}

func (env *environment) addNode(node string) {
	if node != "" && !slices.Contains(env.nodes, node) {
		env.nodes = append(env.nodes, node)
	}
}

// keepEnvironment gives a violation the whole trace, if the steps up to the violation do not show it by themselves. A queue may
// fail at its first step only because a second profile exists, which it does only because a later step adds a pod to that profile.
func (r *traceRun) keepEnvironment(t *testing.T, result *check.Result) error {
	for i := range result.Violations {
		v := &result.Violations[i]
		wanted := !r.opts.Ignorable.Has(v) && (r.opts.StopAt == "" || r.opts.StopAt == v.ID)
		// Batches are not run again: the race detector reports each race only once, and a report in this run would be lost.
		if !wanted || len(v.Trace.Steps) >= len(r.trace.Steps) || v.Trace.Concurrent() {
			continue
		}
		if part, whole := environmentOf(v.Trace), environmentOf(r.trace); part.Extras == whole.Extras && len(part.nodes) == len(whole.nodes) {
			continue
		}
		alone, err := r.newRun(v.Trace, r.opts).onQueue(t)
		if alone.Find(v.ID) == nil {
			v.Trace = r.record.trace
		}
		if result.Abandoned = alone.Abandoned; err != nil || alone.Abandoned {
			return err
		}
	}
	return nil
}
