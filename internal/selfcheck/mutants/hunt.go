package mutants

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/supervise"
	"github.com/queueconform/queueconform/internal/worker"
)

// Patience is how long one seed has to catch a mutant.
const Patience = 10 * time.Second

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
	b := Built{m.Longest, build.Binary{Path: filepath.Join(scratch, "mutant.test")}, build.Options{Race: m.Race, Scratch: scratch}}
	cmd := exec.CommandContext(ctx, "go", "test", "-c", "-vet=off", "-ldflags=-s -w", fmt.Sprint("-race=", m.Race),
		"-overlay", overlay, "-o", b.binary.Path, "./adapters/impl")
	cmd.Dir = root
	if output, err := cmd.CombinedOutput(); err != nil {
		return b, fmt.Errorf("mutant %s does not build: %w\n%s", m.Name, err, output)
	}
	return b, nil
}

// Catch is what one seed made of a mutant.
type Catch struct {
	// IDs are those of the first trace that failed. There are none if the mutant survived.
	IDs []string
	// Steps were run up to and including that trace, or until patience ran out.
	Steps int
	Time  time.Duration
	// Shrunk is the length of the shortest shrunk trace.
	Shrunk int
}

func (c *Catch) count(result *finding.Result, elapsed time.Duration) {
	c.Steps, c.Time = c.Steps+result.Tally.Steps, elapsed
	for _, v := range result.Violations {
		c.IDs = append(c.IDs, v.ID)
		if result.Tally.Steps == 0 {
			// A worker that died or hung counted nothing, so its traces are taken to be as long as the last.
			c.Steps += result.Tally.Traces * v.Trace.Len()
		}
	}
}

// Hunt runs generated traces, with every feature and no corpus, until one fails.
// With uniform set it runs uniformly random steps instead, and does not shrink.
func (b Built) Hunt(ctx context.Context, seed uint64, uniform bool, patience time.Duration) (c Catch, err error) {
	scope := profile.Scope{AllFeatures: true, Concurrent: true}
	t, err := supervise.Open(ctx, build.Spec{Test: "TestConform"}, b.binary, b.how, session.Options{Scope: scope})
	if err != nil {
		return c, err
	}
	client := t.Client()
	defer client.Close()
	slice := worker.Slice{Seed: seed, To: generate.BlockSize, Scope: scope, Uniform: uniform, Time: time.Second}
	for began := time.Now(); time.Since(began) < patience && ctx.Err() == nil; {
		slice.Seen = t.Session.Settled()
		result, next, err := client.Explore(slice, t.Session.RunOptions())
		if err != nil {
			return c, err
		}
		if len(c.IDs) == 0 {
			c.count(&result, time.Since(began))
		}
		if len(c.IDs) > 0 && uniform {
			return c, nil
		}
		// As in a run, a trace that shrinks badly gives way to a later one.
		t.Session.Record(ctx, client, result.Violations)
		if findings := t.Session.Report("").Findings; len(findings) > 0 {
			c.Shrunk = slices.MinFunc(findings, func(a, b report.Finding) int { return a.Steps - b.Steps }).Steps
			if c.Shrunk <= b.longest {
				return c, nil
			}
		}
		if slice.From = next; next == slice.To {
			slice.Block, slice.From = slice.Block+1, 0
		}
	}
	return c, ctx.Err()
}
