package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/files"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// File is a trace and where it came from.
type File struct {
	Path  string
	Trace trace.Trace
	// Needs is what a run learnt of the fault that the trace shows, or nil.
	Needs *marks.Needs
}

// Load reads a trace file, or every .trace file under a folder but those in the subfolders named by skip.
func Load(root string, skip ...string) ([]File, error) {
	paths, err := files.Find(root, "*.trace", skip...)
	if err != nil {
		return nil, err
	}
	loaded := make([]File, len(paths))
	for i, path := range paths {
		if loaded[i], err = load(path); err != nil {
			return nil, err
		}
	}
	return loaded, nil
}

func load(path string) (File, error) {
	t, err := trace.ReadFile(path)
	if err != nil || t.Finding == "" {
		return File{Path: path, Trace: t}, err
	}
	text, err := files.ReadText(path)
	if err != nil {
		return File{}, err
	}
	needs, err := marks.ParseNeeds(string(text))
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return File{path, t, needs}, nil
}

// Begin replays the known findings and then the corpus.
func (s *Session) Begin(ctx context.Context, r Runner) error {
	for i, file := range s.opts.Known {
		if err := s.checkKnown(ctx, r, file, s.entries[i]); err != nil || ctx.Err() != nil {
			return err
		}
	}
	if s.opts.NoCorpus {
		return nil
	}
	stored := corpus.All()
	if s.profile.Capabilities.Has(profile.Auditing) {
		stored = corpus.Plugins()
	}
	for name, t := range stored {
		file := File{Path: "corpus/" + name, Trace: t}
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
		if err := s.Record(ctx, r, result.Violations); err != nil {
			return err
		}
	}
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

func (s *Session) skip(file File, reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.skipped = append(s.skipped, report.Skip{Trace: file.Path, Reason: reason})
}
