package run

import (
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// environment holds the profiles, namespaces and nodes that a queue starts with. Each exists only if some step of the trace uses it.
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

// keepEnvironment makes sure that each violation's trace reproduces the violation. That trace normally stops at the failing step,
// but cutting off the later steps can also remove a profile, namespace or node from the environment. If the cut trace then passes,
// the violation gets the whole trace.
func (r *traceRun) keepEnvironment(t *testing.T, result *check.Result) error {
	for i := range result.Violations {
		v := &result.Violations[i]
		// Batches are not run again: the race detector reports each race only once, and a report in this run would be lost.
		if len(v.Trace.Steps) >= len(r.trace.Steps) || v.Trace.Concurrent() || !r.opts.wants(v) {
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
