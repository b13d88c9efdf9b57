package session

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/files"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// File is a trace and where it came from.
type File struct {
	Path  string
	Trace trace.Trace
}

// Load reads a trace file, or every .trace file under a folder but those in the subfolders named by skip.
func Load(root string, skip ...string) ([]File, error) {
	paths, err := files.Find(root, "*.trace", skip...)
	if err != nil {
		return nil, err
	}
	loaded := make([]File, len(paths))
	for i, path := range paths {
		loaded[i].Path = path
		if loaded[i].Trace, err = trace.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

// Begin replays the known findings and then the corpus.
func (s *Session) Begin(ctx context.Context, r Runner) error {
	for _, entry := range s.opts.Known {
		if err := s.checkKnown(ctx, r, entry); err != nil || ctx.Err() != nil {
			return err
		}
	}
	if s.opts.NoCorpus {
		return nil
	}
	for name, t := range corpus.All() {
		file := File{"corpus/" + name, t}
		if !s.opts.Scope.Covers(s.profile, t) {
			s.skip(file, "for other feature gates, or for concurrent runs")
			continue
		}
		if !s.profile.Standard || s.opts.Scope.Invariants {
			// The expect lines hold for a queue with no traits. The model still judges every step.
			file.Trace.Steps = slices.DeleteFunc(t.Steps, func(step trace.Step) bool { return step.Op == trace.Expect })
		}
		result, err := s.Replay(ctx, r, file, false)
		if err != nil || ctx.Err() != nil {
			return err
		}
		s.Record(ctx, r, result.Violations)
	}
	return nil
}

// checkKnown replays an entry of the known findings. One without an id stands for whatever it finds.
func (s *Session) checkKnown(ctx context.Context, r Runner, entry File) error {
	id := entry.Trace.Finding
	if rule := check.Of(id); rule != nil && s.beyond(rule) != "" {
		s.skip(entry, s.beyond(rule))
		return nil
	}
	if s.skips(id) {
		s.skip(entry, "the run skips "+check.Of(id).Name)
		return nil
	}
	result, err := s.Replay(ctx, r, entry, true)
	if err != nil || result.Skipped != "" || ctx.Err() != nil {
		return err
	}
	var others []finding.Violation
	reproduced := false
	s.mu.Lock()
	for _, v := range result.Violations {
		if id != "" && v.ID != id {
			others = append(others, v)
			continue
		}
		reproduced, s.accepted[v.ID] = true, true
		s.findings[v.ID] = &best{Finding: describe(v, result.Frames)}
	}
	switch {
	case reproduced:
	case len(s.opts.Scope.Without) > 0:
		// What shows it may be a step of the drain.
		s.skipped = append(s.skipped, report.Skip{Trace: entry.Path, Reason: "it does not fail, perhaps for want of a step that is left out"})
	default:
		s.clean[cmp.Or(id, filepath.Base(entry.Path))] = entry
	}
	s.mu.Unlock()
	s.Record(ctx, r, others)
	return nil
}

// Replay runs a stored trace, and retries one that may not fail every time.
func (s *Session) Replay(ctx context.Context, r Runner, file File, detail bool) (finding.Result, error) {
	if lack := s.opts.Scope.Without.Lacks(file.Trace); lack != "" {
		s.skip(file, lack)
		return finding.Result{Skipped: lack}, nil
	}
	opts := s.RunOptions()
	opts.Detail = detail
	id := file.Trace.Finding
	result, _, err := retry(ctx, r, file.Trace, opts, triesFor(file.Trace), func(result *finding.Result) bool {
		return result.Find(id) != nil || id == "" && len(result.Violations) > 0
	})
	if err != nil {
		return result, fmt.Errorf("%s: %w", file.Path, err)
	}
	s.dropSkipped(&result)
	if result.Skipped != "" {
		s.skip(file, result.Skipped)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tally.Add(&result.Tally)
	s.replayed += result.Tally.Traces
	return result, nil
}

// Adopt enters the violations of a file as they are, keeping the shortest trace of each.
func (s *Session) Adopt(file File, result finding.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range result.Violations {
		if old, ok := s.findings[v.ID]; !ok || v.Trace.Len() < old.Steps {
			f := describe(v, result.Frames)
			f.File = file.Path
			s.findings[v.ID] = &best{Finding: f}
		}
	}
}

func (s *Session) skip(file File, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.skipped = append(s.skipped, report.Skip{Trace: file.Path, Reason: reason})
}

func fixed(id string, entry File) report.Finding {
	f := report.Finding{
		ID: id, Status: report.Fixed, Steps: entry.Trace.Len(), Trace: entry.Trace.String(), File: entry.Path,
		Message: "this known finding no longer reproduces; delete its file",
	}
	if rule := check.Of(id); rule != nil {
		f.Rule = rule.Name
	}
	return f
}
