package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/supervise"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/trace"
)

// searchTimeout is how long one seed may take to catch a mutant. The rarest needs half a minute on a busy machine.
const searchTimeout = 3 * time.Minute

// mutantBuild is a test binary of impl that contains a mutant.
type mutantBuild struct {
	maxSteps int
	rule     string
	binary   build.Binary
	how      build.Options
}

// buildAlone compiles impl with only this mutant, in a scratch folder. The module's own files are not changed.
func (m mutant) buildAlone(ctx context.Context, root, scratch string) (mutantBuild, error) {
	overlay, err := m.overlay(root, scratch)
	if err != nil {
		return mutantBuild{}, err
	}
	b := mutantBuild{maxSteps: m.maxSteps, rule: m.rule, how: build.Options{Race: m.race, Scratch: scratch}}
	if b.binary, err = compile(ctx, root, overlay, b.how); err != nil {
		return b, fmt.Errorf("mutant %s: %w", m.name, err)
	}
	return b, nil
}

// compile builds impl's adapter with yield points, and with some files replaced.
func compile(ctx context.Context, root, overlay string, how build.Options) (build.Binary, error) {
	how.Yields, how.Overlay, how.Slow, how.Note = true, overlay, func(string) {}, func(text string) { log.Print(text) }
	return build.Build(ctx, build.Spec{Path: filepath.Join(root, "adapters", "impl")}, how)
}

func (b mutantBuild) open(ctx context.Context, opts session.Options) (*supervise.Target, error) {
	return supervise.Open(ctx, build.Spec{Name: "mutant", Test: "TestConform"}, b.binary, b.how, opts)
}

// catch is the result of searching for a mutant's bug with one seed.
type catch struct {
	// ids are the violations of the first trace that failed. They are empty if the mutant survived.
	ids []string
	// rules are the rules that caught the mutant, in that trace or in a later trace.
	rules []string
	// steps counts the steps run up to and including that trace, or until the search gave up.
	steps int
	// shrunk is the length of that trace after shrinking. If it is too long, later failing traces are shrunk too, as conform run
	// would do, and shortest is the best length among them.
	shrunk, shortest int
}

func (c *catch) count(result *check.Result) {
	c.steps += result.Tally.Steps
	for _, v := range result.Violations {
		c.ids = append(c.ids, v.ID)
		if result.Tally.Steps == 0 {
			// A worker that crashed or hung reports no steps. Estimate them from the length of its last trace.
			c.steps += result.Tally.Traces * v.Trace.Len()
		}
	}
}

// search runs traces, with all feature gates and no corpus, until a trace fails. The suite's generator gets searchTimeout, and
// its findings are shrunk. The baseline of uniformly random steps gets baselineSteps steps.
func (b mutantBuild) search(ctx context.Context, seed uint64, source worker.Source, baselineSteps int) (c catch, err error) {
	scope := capability.Scope{AllFeatures: true, Concurrent: true}
	if source == worker.Uniform {
		// Otherwise most uniform traces would contain a close, and end there without a drain.
		scope.Without = capability.Without{trace.Close.String()}
	}
	t, err := b.open(ctx, session.Options{Scope: scope})
	if err != nil {
		return c, err
	}
	client := t.Client()
	defer client.Close()
	slice := worker.TraceRange{Seed: seed, To: generate.BlockSize, Scope: scope, Source: source, Time: time.Second}
	began := time.Now()
	over := func() bool {
		if source != worker.Generated {
			return len(c.ids) > 0 || c.steps >= baselineSteps
		}
		caught := len(c.ids) > 0 && (b.rule == "" || slices.Contains(c.rules, b.rule))
		return caught && c.shortest <= b.maxSteps || time.Since(began) > searchTimeout
	}
	for !over() && ctx.Err() == nil {
		slice.Seen = t.Session.Ignorable()
		result, next, err := client.Explore(slice, t.Session.RunOptions())
		if err != nil {
			return c, err
		}
		if len(c.ids) == 0 {
			c.count(&result)
		}
		for _, v := range result.Violations {
			c.rules = append(c.rules, check.Of(v.ID).Name)
		}
		if source == worker.Generated && len(result.Violations) > 0 {
			if err := t.Session.Record(ctx, client, result.Violations); err != nil {
				return c, err
			}
			c.shortest = slices.MinFunc(t.Session.Report("").Findings, func(a, b report.Finding) int { return a.Steps - b.Steps }).Steps
			c.shrunk = cmp.Or(c.shrunk, c.shortest)
		}
		slice.From = next
		if next == slice.To {
			slice.Block, slice.From = slice.Block+1, 0
		}
	}
	return c, ctx.Err()
}
