package session

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// Prepare finds out which upstream bugs and known findings the target has. Call it before running any other trace.
func (s *Session) Prepare(ctx context.Context, r Runner) error {
	err := s.findUpstreamBugs(ctx, targetOnly(r))
	if p, ok := r.(Pair); ok && err == nil {
		err = s.base.session.findUpstreamBugs(ctx, p.Base)
	}
	if err != nil {
		return err
	}
	others, err := s.checkKnown(ctx, r)
	return cmp.Or(err, s.Record(ctx, r, others))
}

// Begin prepares the session, and replays the corpus.
func (s *Session) Begin(ctx context.Context, r Runner) error {
	if err := s.Prepare(ctx, r); err != nil || s.opts.NoCorpus {
		return err
	}
	for name, t := range s.corpus() {
		file := File{Path: "corpus/" + name, Trace: t}
		if !s.opts.Scope.Covers(s.info, t) {
			s.skip(file, "run only with other feature gates (--all-features) or with --race")
			continue
		}
		file.Trace.Settings, _ = s.opts.Scope.ApplySettings(t.Settings) // New has already reported any error.
		if !s.info.Standard || s.opts.Scope.Invariants || file.Trace.Settings != t.Settings {
			// Expect lines assume the trace's own settings and a queue without traits, so drop them. The model still checks every step.
			file.Trace.Steps = slices.DeleteFunc(t.Steps, func(step trace.Step) bool { return step.Op == trace.Expect })
		}
		tries := triesFor(t)
		if s.info.System != nil && !racy(t) && s.lacksBugOf(t) {
			tries = 1 // Prepare has just tried the trace many times, and a whole system is slow.
		}
		result, err := s.replay(ctx, r, file, tries, fails)
		if err != nil || ctx.Err() != nil {
			return err
		}
		if err := s.RecordResult(ctx, r, file.Trace, result); err != nil {
			return err
		}
	}
	return nil
}

// corpus returns a whole system's own corpus, or the corpus for queues.
func (s *Session) corpus() iter.Seq2[string, trace.Trace] {
	if s.info.System == nil {
		return corpus.All()
	}
	return func(yield func(string, trace.Trace) bool) {
		for _, stored := range s.info.System.Corpus {
			if !yield(stored.Name, stored.Trace.Clone()) {
				return
			}
		}
	}
}

// ResetCounts discards the counts and findings so far, for commands that report only on the files that the user gave. A known
// finding then appears only if one of those files matches it, and is never reported as fixed.
func (s *Session) ResetCounts() {
	s.tally, s.replayed, s.sets = check.Tally{}, 0, nil
	s.known = slices.DeleteFunc(s.known, func(k *knownFinding) bool { return k.fixed })
}

func fails(result *check.Result) bool { return len(result.Violations) > 0 }

// Replay runs a user's trace and records the state after every step. It retries a trace that may not fail every time.
func (s *Session) Replay(ctx context.Context, r Runner, file File) (check.Result, error) {
	id, tries := file.Trace.Finding, triesFor(file.Trace)
	if file.Rate != nil {
		tries = file.tries()
	}
	wanted := func(result *check.Result) bool { return result.Find(id) != nil || id == "" && fails(result) }
	return s.replay(ctx, detailed{r}, file, tries, wanted)
}

func (s *Session) replay(ctx context.Context, r Runner, file File, tries int, wanted func(*check.Result) bool) (check.Result, error) {
	if lack := s.opts.Scope.Without.Lacks(file.Trace); lack != "" {
		s.skip(file, lack)
		return check.Result{Skipped: lack}, nil
	}
	result, _, err := retry(ctx, r, file.Trace, s.RunOptions(), tries, wanted)
	if err == nil && result.Abandoned && !hangs(file.Trace.Finding) && !s.opts.InProcess && !file.Trace.Concurrent() {
		// Run the trace again, since one slow call does not prove a hang.
		result, _, err = retry(ctx, r, file.Trace, s.RunOptions(), max(tries, flakyTries), wanted)
	}
	if err != nil {
		return result, fmt.Errorf("%s: %w", file.Path, err)
	}
	s.dropSkipped(&result)
	if result.Skipped != "" {
		result.Skipped = s.reword(result.Skipped, ops.TraceNeeds(file.Trace), "this target does not support some of the steps")
		s.skip(file, result.Skipped)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.Add(&result.Tally)
	s.replayed += result.Tally.Traces
	return result, nil
}

func (s *Session) skip(file File, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.skipped = append(s.skipped, report.Skip{Trace: file.Path, Reason: reason})
}
