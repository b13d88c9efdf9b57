package main

import (
	"context"
	"slices"
	"time"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/supervise"
	"github.com/queueconform/queueconform/internal/worker"
)

// suite is the corpus and some random traces, with all features and no concurrent steps.
type suite struct {
	binary  build.Binary
	scratch string
	traces  int
	// known holds the ids that the release has with no mutant. They kill none.
	known   marks.Filter
	reached map[int]bool
}

var scope = profile.Scope{AllFeatures: true}

// newSuite runs it once with no mutant. The release may have some known findings besides those that this shows.
func newSuite(ctx context.Context, binary build.Binary, scratch string, traces int, known []string) (_ *suite, found []string, err error) {
	s := &suite{binary: binary, scratch: scratch, traces: traces, known: marks.Filter{}}
	dir, err := folderFor(scratch, 0)
	if err != nil {
		return nil, nil, err
	}
	err = s.run(ctx, dir, func(v finding.Violation) bool { found = append(found, v.ID); return true })
	if err != nil {
		return nil, nil, err
	}
	found = slices.Compact(slices.Sorted(slices.Values(found)))
	for _, id := range slices.Concat(found, known) {
		s.known[id] = []marks.Pattern{{}}
	}
	s.reached, err = reachedIn(dir)
	return s, found, err
}

// kills returns the id of the first finding that a mutant brings, or "".
func (s *suite) kills(ctx context.Context, m mutant) (id string, err error) {
	if !s.reached[m.number] {
		return "", nil
	}
	dir, err := folderFor(s.scratch, m.number)
	if err != nil {
		return "", err
	}
	err = s.run(ctx, dir, func(v finding.Violation) bool { id = v.ID; return false })
	if err != nil && ctx.Err() == nil {
		return "no verdict", nil // As when no queue can be constructed. A user's run would fail too.
	}
	return id, err
}

// run shows each violation that is not known to yield, until that returns false.
func (s *suite) run(ctx context.Context, dir string, yield func(finding.Violation) bool) error {
	binary := s.binary
	binary.Dir = dir
	t, err := supervise.Open(ctx, build.Spec{Name: "mutant", Test: "TestConform"}, binary, build.Options{Scratch: dir}, session.Options{Scope: scope})
	if err != nil {
		return err
	}
	client, opts := t.Client(), t.Session.RunOptions()
	defer client.Close()
	opts.Patience = 2 * time.Second
	goesOn := func(result finding.Result) bool {
		return !slices.ContainsFunc(result.Violations, func(v finding.Violation) bool { return !s.known.Has(v.ID, nil) && !yield(v) })
	}
	for _, stored := range corpus.All() {
		if !scope.Covers(t.Session.Profile(), stored) {
			continue
		}
		if result, err := client.Run(stored, opts); err != nil || !goesOn(result) {
			return err
		}
	}
	for block := 0; block*generate.BlockSize < s.traces; block++ {
		slice := worker.Slice{Seed: 1, Block: block, To: min(generate.BlockSize, s.traces-block*generate.BlockSize), Scope: scope, Seen: s.known, Time: time.Second}
		for slice.From < slice.To {
			result, next, err := client.Explore(slice, opts)
			if err != nil || !goesOn(result) {
				return err
			}
			slice.From = next
		}
	}
	return nil
}
