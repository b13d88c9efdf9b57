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

// suite is the corpus and some random traces, with all features and no concurrent steps.
type suite struct {
	binary  build.Binary
	scratch string
	traces  int
	reached map[int]bool
	// plain runs the release with no mutant, and flawed holds whether each trace that it has been asked about fails there.
	mu     sync.Mutex
	plain  *worker.Client
	flawed map[string]bool
	// loud holds the ids that over a tenth of the traces have with no mutant. They kill none.
	loud check.Filter
}

var scope = capability.Scope{AllFeatures: true}

// newSuite runs it once with no mutant, and fails if that shows a bug which the catalogue lacks.
func newSuite(ctx context.Context, binary build.Binary, scratch string, traces int) (*suite, error) {
	s := &suite{binary: binary, scratch: scratch, traces: traces, flawed: map[string]bool{}}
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
			s.loud = append(s.loud, check.Pattern{IDs: []string{id}})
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
	s.plain = t.Client()
	return s, nil
}

// noVerdict is how a mutant dies that lets no trace run, as when no queue can be constructed. A user's run would fail too.
const noVerdict = "no verdict"

// kills returns the id of the first finding that a mutant brings, or "".
func (s *suite) kills(ctx context.Context, m mutant) (id string, err error) {
	if !s.reached[m.number] {
		return "", nil
	}
	dir, err := folderFor(s.scratch, m.number)
	if err != nil {
		return "", err
	}
	var failure error
	err = s.run(ctx, dir, func(v check.Violation) (goesOn bool) {
		if goesOn, failure = s.failsWithoutMutant(v); !goesOn {
			id = v.ID
		}
		return goesOn
	})
	if err != nil && ctx.Err() == nil {
		return noVerdict, nil
	}
	return id, cmp.Or(err, failure)
}

// failsWithoutMutant reports whether the release itself breaks that rule on a violation's trace, or ends the trace on another.
func (s *suite) failsWithoutMutant(v check.Violation) (bool, error) {
	const tries = 20 // The queue walks maps, so a fault need not show in every run.
	s.mu.Lock()
	defer s.mu.Unlock()
	key := v.ID + v.Trace.String()
	if flawed, asked := s.flawed[key]; asked {
		return flawed, nil
	}
	for range tries {
		result, err := s.plain.Run(v.Trace, run.Options{})
		if s.flawed[key] = result.Find(v.ID) != nil || result.Tally.EndedEarly > 0; s.flawed[key] || err != nil {
			return s.flawed[key], err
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

// run shows each violation that is not loud to yield, until that returns false.
func (s *suite) run(ctx context.Context, dir string, yield func(check.Violation) bool) error {
	t, err := s.open(ctx, dir)
	if err != nil {
		return err
	}
	client, opts := t.Client(), t.Session.RunOptions()
	defer client.Close()
	goesOn := func(result check.Result) bool {
		return !slices.ContainsFunc(result.Violations, func(v check.Violation) bool { return !s.loud.Has(&v) && !yield(v) })
	}
	for _, stored := range corpus.All() {
		if !scope.Covers(t.Session.Info(), stored) {
			continue
		}
		if result, err := client.Run(stored, opts); err != nil || !goesOn(result) {
			return err
		}
	}
	for block := 0; block*generate.BlockSize < s.traces; block++ {
		slice := worker.Slice{Seed: 1, Block: block, To: min(generate.BlockSize, s.traces-block*generate.BlockSize), Scope: scope, Seen: s.loud, Time: time.Second}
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
