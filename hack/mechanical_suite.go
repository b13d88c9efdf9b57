package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/catalogue"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/supervise"
	"github.com/queueconform/queueconform/internal/worker"
)

// suite runs the corpus and some random traces on mechanical mutants, with all feature gates and no concurrent steps.
type suite struct {
	binary  build.Binary
	scratch string
	traces  int
	reached map[int]bool
	// mu guards the next two fields. unmutated runs the release with no mutant.
	// failsUnmutated caches, by id and trace, whether the trace fails there too.
	mu             sync.Mutex
	unmutated      *worker.Client
	failsUnmutated map[string]bool
	// frequent matches the ids that over a tenth of the traces show with no mutant. These ids do not count as killing a mutant.
	frequent check.Filter
}

var scope = capability.Scope{AllFeatures: true}

// newSuite runs the suite once with no mutant, and returns an error if that finds a bug which the catalogue does not list.
func newSuite(ctx context.Context, binary build.Binary, scratch string, traces int) (*suite, error) {
	s := &suite{binary: binary, scratch: scratch, traces: traces, failsUnmutated: map[string]bool{}}
	dir, err := folderFor(scratch, 0)
	if err != nil {
		return nil, err
	}
	seen := map[string]int{}
	if err := s.run(ctx, dir, func(v check.Violation) bool { seen[v.ID]++; return true }); err != nil {
		return nil, err
	}
	for id, n := range seen {
		if n > traces/10 {
			s.frequent = append(s.frequent, check.Pattern{IDs: []string{id}})
		}
	}
	if s.reached, err = reachedIn(dir); err != nil {
		return nil, err
	}
	t, err := s.open(ctx, dir)
	if err != nil {
		return nil, err
	}
	r, err := t.Report(t.Explore(ctx, supervise.Plan{Seed: 1, Traces: traces, Shard: report.Shard{Count: 1}, Jobs: 1}))
	if err != nil || r.Verdict != report.Pass {
		return nil, cmp.Or(err, fmt.Errorf("with no mutant the suite does not pass:\n%s", r.Text(false)))
	}
	s.unmutated = t.Client()
	return s, nil
}

// noVerdict replaces the id for a mutant that stops all traces from running. It counts as a kill, since a user's run would fail too.
const noVerdict = "no verdict"

// kills returns the id of the first violation that a mutant causes, or "" if the mutant survives.
func (s *suite) kills(ctx context.Context, m mechanicalMutant) (id string, err error) {
	if !s.reached[m.number] {
		return "", nil
	}
	dir, err := folderFor(s.scratch, m.number)
	if err != nil {
		return "", err
	}
	var failure error
	err = s.run(ctx, dir, func(v check.Violation) (keepGoing bool) {
		if keepGoing, failure = s.failsWithoutMutant(v); !keepGoing {
			id = v.ID
		}
		return keepGoing
	})
	if err != nil && ctx.Err() == nil {
		return noVerdict, nil
	}
	return id, cmp.Or(err, failure)
}

// failsWithoutMutant reports whether the unmutated release has the same violation on v's trace, or ends the trace early.
func (s *suite) failsWithoutMutant(v check.Violation) (bool, error) {
	const tries = 20 // Map iteration order varies, so a bug may not show in every run.
	s.mu.Lock()
	defer s.mu.Unlock()
	key := v.ID + v.Trace.String()
	if fails, cached := s.failsUnmutated[key]; cached {
		return fails, nil
	}
	for range tries {
		result, err := s.unmutated.Run(v.Trace, run.Options{})
		if s.failsUnmutated[key] = result.Find(v.ID) != nil || result.Tally.EndedEarly > 0; s.failsUnmutated[key] || err != nil {
			return s.failsUnmutated[key], err
		}
	}
	return false, nil
}

func (s *suite) open(ctx context.Context, dir string) (*supervise.Target, error) {
	binary := s.binary
	binary.Dir = dir
	opts := session.Options{Scope: scope, Bugs: catalogue.For(binary.Target, binary.Version), KnownUpstream: true}
	return supervise.Open(ctx, build.Spec{Name: "mutant", Test: "TestConform"}, binary, build.Options{Scratch: dir}, opts)
}

// run runs the traces, and passes each violation that is not frequent to yield, until yield returns false.
func (s *suite) run(ctx context.Context, dir string, yield func(check.Violation) bool) error {
	t, err := s.open(ctx, dir)
	if err != nil {
		return err
	}
	client, opts := t.Client(), t.Session.RunOptions()
	defer client.Close()
	keepGoing := func(result check.Result) bool {
		return !slices.ContainsFunc(result.Violations, func(v check.Violation) bool { return !s.frequent.Has(&v) && !yield(v) })
	}
	for _, stored := range corpus.All() {
		if !scope.Covers(t.Session.Info(), stored) {
			continue
		}
		if result, err := client.Run(stored, opts); err != nil || !keepGoing(result) {
			return err
		}
	}
	for block := 0; block*generate.BlockSize < s.traces; block++ {
		slice := worker.TraceRange{Seed: 1, Block: block, To: min(generate.BlockSize, s.traces-block*generate.BlockSize), Scope: scope, Seen: s.frequent, Time: time.Second}
		for slice.From < slice.To {
			result, next, err := client.Explore(slice, opts)
			if err != nil || !keepGoing(result) {
				return err
			}
			slice.From = next
		}
	}
	return nil
}
