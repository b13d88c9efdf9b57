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

// Patience is how long one seed has to catch a mutant.
const Patience = 30 * time.Second

// Built is impl with a mutant in it.
type Built struct {
	longest int
	binary  build.Binary
	how     build.Options
}

// Build compiles the mutant into a scratch folder. The module's own files are not touched.
func (m Mutant) Build(ctx context.Context, root, scratch string) (Built, error) {
	overlay, err := m.Overlay(root, scratch)
	if err != nil {
		return Built{}, err
	}
	b := Built{longest: m.Longest, how: build.Options{Race: m.Race, Scratch: scratch}}
	if b.binary, err = compile(ctx, root, overlay, b.how); err != nil {
		return b, fmt.Errorf("mutant %s: %w", m.Name, err)
	}
	return b, nil
}

// compile builds impl's adapter with yield points, and with some files replaced.
func compile(ctx context.Context, root, overlay string, how build.Options) (build.Binary, error) {
	how.Yields, how.Overlay, how.Slow, how.Note = true, overlay, func(string) {}, func(text string) { log.Print(text) }
	return build.Build(ctx, build.Spec{Path: filepath.Join(root, "adapters", "impl")}, how)
}

// Open starts a session on the build.
func (b Built) Open(ctx context.Context, opts session.Options) (*supervise.Target, error) {
	return supervise.Open(ctx, build.Spec{Name: "mutant", Test: "TestConform"}, b.binary, b.how, opts)
}

// Catch is what one seed made of a mutant.
type Catch struct {
	// IDs are those of the first trace that failed. There are none if the mutant survived.
	IDs []string
	// Steps were run up to and including that trace, or until patience ran out.
	Steps int
	// Shrunk is the length to which that trace shrank. Shortest is the least after
	// later ones were shrunk too, as in a run, for as long as it was too long.
	Shrunk, Shortest int
}

func (c *Catch) count(result *check.Result) {
	c.Steps += result.Tally.Steps
	for _, v := range result.Violations {
		c.IDs = append(c.IDs, v.ID)
		if result.Tally.Steps == 0 {
			// A worker that died or hung counted nothing, so its traces are taken to be as long as the last.
			c.Steps += result.Tally.Traces * v.Trace.Len()
		}
	}
}

// Hunt runs traces, with every feature and no corpus, until one fails. It gives the generator
// [Patience], and shrinks what that finds. It gives a baseline a number of steps.
func (b Built) Hunt(ctx context.Context, seed uint64, source worker.Source, baselineSteps int) (c Catch, err error) {
	scope := capability.Scope{AllFeatures: true, Concurrent: true}
	if source == worker.Uniform {
		// Most uniform traces would have a close, and end there with no drain.
		scope.Without = capability.Without{trace.Close.String()}
	}
	t, err := b.Open(ctx, session.Options{Scope: scope})
	if err != nil {
		return c, err
	}
	client := t.Client()
	defer client.Close()
	slice := worker.Slice{Seed: seed, To: generate.BlockSize, Scope: scope, Source: source, Time: time.Second}
	began := time.Now()
	over := func() bool {
		if source != worker.Generated {
			return len(c.IDs) > 0 || c.Steps >= baselineSteps
		}
		return len(c.IDs) > 0 && c.Shortest <= b.longest || time.Since(began) > Patience
	}
	for !over() && ctx.Err() == nil {
		slice.Seen = t.Session.Settled()
		result, next, err := client.Explore(slice, t.Session.RunOptions())
		if err != nil {
			return c, err
		}
		if len(c.IDs) == 0 {
			c.count(&result)
		}
		if source == worker.Generated && len(result.Violations) > 0 {
			if err := t.Session.Record(ctx, client, result.Violations); err != nil {
				return c, err
			}
			c.Shortest = slices.MinFunc(t.Session.Report("").Findings, func(a, b report.Finding) int { return a.Steps - b.Steps }).Steps
			c.Shrunk = cmp.Or(c.Shrunk, c.Shortest)
		}
		slice.From = next
		if next == slice.To {
			slice.Block, slice.From = slice.Block+1, 0
		}
	}
	return c, ctx.Err()
}
