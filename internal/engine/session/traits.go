package session

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/trace"
)

// trial tries traits on a target. It gives up at the first trace that has no verdict.
type trial struct {
	*Session
	runner Runner
	failed bool
}

// explainingTrait returns a trait under which a violation goes away, or "".
//
// Most traits tolerate something, and so would excuse a true fault. One
// counts only if random traces also get at least as far with it as without.
func (s *Session) explainingTrait(ctx context.Context, r Runner, v finding.Violation) string {
	rule := check.Of(v.ID)
	aboutPolicy := rule.End == nil && rule != check.Expect && rule != check.PluginWake || rule == check.Error
	if !aboutPolicy || s.opts.Scope.Invariants || v.Trace.Concurrent() {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.opts.ShrinkTime/2, 15*time.Second))
	defer cancel()
	t := &trial{Session: s, runner: r}
	declared := t.run(ctx, v.Trace, "")
	for _, supposed := range profile.Suppositions {
		if supposed.Rules != nil && !slices.Contains(supposed.Rules, rule.Name) {
			continue
		}
		if mends(declared, t.run(ctx, v.Trace, supposed.Trait), v) && t.reach(ctx, supposed.Trait) >= t.reach(ctx, "") && !t.failed {
			return supposed.Trait
		}
	}
	return ""
}

// mends reports whether a violation is gone from one run of its trace to another, with no new one in its place.
func mends(before, after finding.Result, v finding.Violation) bool {
	objects := func(other finding.Violation) bool {
		return other.ID == v.ID || before.Find(other.ID) == nil && other.Trace.Len() <= v.Trace.Len()
	}
	return before.Find(v.ID) != nil && after.Skipped == "" && !slices.ContainsFunc(after.Violations, objects)
}

func (t *trial) run(ctx context.Context, tr trace.Trace, trait string) finding.Result {
	if !t.failed && ctx.Err() == nil {
		opts := t.RunOptions()
		opts.Suppose = trait
		result, err := t.runner.Run(tr, opts)
		if err == nil && !result.Abandoned {
			return result
		}
	}
	t.failed = true
	return finding.Result{Skipped: "the trial was given up"}
}

// reach returns how many steps of some fixed traces pass before one breaks a rule.
func (t *trial) reach(ctx context.Context, trait string) (steps int) {
	const traces = 40
	t.mu.Lock()
	steps, measured := t.reaches[trait]
	t.mu.Unlock()
	if measured {
		return steps
	}
	scope := t.opts.Scope
	scope.Concurrent = false
	generator, source := generate.New(t.profile, scope), generate.Seeded(0, 0)
	for range traces {
		tr := generator.Trace(source)
		passed := tr.Len()
		if result := t.run(ctx, tr, trait); len(result.Violations) > 0 {
			passed = min(passed, result.Violations[0].Trace.Len()) - 1
		}
		steps += passed
	}
	if !t.failed {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.reaches[trait] = steps
	}
	return steps
}
