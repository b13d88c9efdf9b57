package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/supervise"
	"github.com/queueconform/queueconform/trace"
)

var (
	pairsFlags  = flag.NewFlagSet("pairs", flag.ExitOnError)
	pairTraces  = pairsFlags.Int("traces", 10000, "run `N` traces to collect each mutant's known findings, and as many in each later run")
	pairSeeds   = pairsFlags.Int("seeds", 1, "rerun each mutant, with its findings known, under `N` new seeds")
	sample      = pairsFlags.Int("pairs", 0, "try only `N` of the pairs, drawn with a fixed seed")
	fewer       = pairsFlags.Int("mutants", 0, "take only `N` of the mutants, drawn with a fixed seed")
	pairMutants = pairsFlags.String("run", "", "take only the mutants whose names match this `regexp`")
)

func runPairs(ctx context.Context) error {
	scratch, err := os.MkdirTemp("", "pairs-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m := &pairStudy{scratch: scratch, ids: map[string][]string{}}
	for _, stage := range []func(context.Context) error{m.build, m.acceptEach, m.tryPairs} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	fmt.Printf("%d mutants were caught, with %d findings and %d ids. With those findings known, %d of %d runs under new seeds still failed.\n",
		len(m.ids), m.findings, m.distinct, m.falseAlarms.hits, m.falseAlarms.of)
	fmt.Printf("%d ordered pairs share an id. The run fails in %s. The second mutant causes a new finding in %s; matching by id alone would catch %s.\n",
		m.pairs, m.failed, m.caught, m.byID)
	if 100*m.caught.hits < 95*m.caught.of {
		return errors.New("the second mutant must cause a new finding in at least 95% of the pairs")
	}
	return nil
}

type share struct{ hits, of int }

func (s *share) count(hit bool) {
	s.of++
	if hit {
		s.hits++
	}
}

func (s share) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", s.hits, s.of, 100*float64(s.hits)/float64(s.of))
}

type pairStudy struct {
	scratch string
	board   *switchboard
	// ids maps each mutant's name to the ids of its findings when no other mutant is on.
	ids                               map[string][]string
	findings, distinct, pairs         int
	falseAlarms, failed, caught, byID share
}

func (m *pairStudy) build(ctx context.Context) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	all, err := loadMutants(root)
	if err != nil {
		return err
	}
	pattern, err := regexp.Compile(*pairMutants)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(m mutant) bool { return !pattern.MatchString(m.name) })
	m.board, err = newSwitchboard(ctx, root, m.scratch, draw(all, *fewer))
	return err
}

// search does what `conform run --all-features --no-corpus` does, with the given mutants switched on.
func (m *pairStudy) search(ctx context.Context, opts session.Options, seed, traces int, on ...mutant) (report.Report, error) {
	built, err := m.board.with(on...)
	if err != nil {
		return report.Report{}, err
	}
	opts.Scope.AllFeatures, opts.NoCorpus = true, true
	t, err := built.open(ctx, opts)
	if err != nil {
		return report.Report{}, err
	}
	// The time limit is for the mutants that hang or crash.
	plan := supervise.Plan{Seed: uint64(seed), Traces: traces, Time: time.Minute, Shard: report.Shard{Count: 1}, Jobs: runtime.GOMAXPROCS(0)}
	r, err := t.Report(t.Explore(ctx, plan))
	return r, cmp.Or(err, ctx.Err())
}

// searchWithKnown searches with the first mutant's findings known. It skips shrinking, which does not affect the verdict.
func (m *pairStudy) searchWithKnown(ctx context.Context, seed, traces int, on ...mutant) (report.Report, error) {
	known, err := session.Load(filepath.Join(m.scratch, on[0].name))
	if err != nil {
		return report.Report{}, err
	}
	return m.search(ctx, session.Options{Known: known, ShrinkTime: time.Nanosecond}, seed, traces, on...)
}

// acceptEach saves each mutant's findings, and checks that the mutant passes under new seeds once those findings are known.
func (m *pairStudy) acceptEach(ctx context.Context) error {
	for _, mutant := range m.board.mutants {
		r, err := m.search(ctx, session.Options{}, 1, *pairTraces, mutant)
		if err == nil {
			err = report.NewFolder(filepath.Join(m.scratch, mutant.name), mutant.name, nil).Save(r.Findings)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", mutant.name, err)
		}
		if len(r.Findings) == 0 {
			continue // This mutant needs concurrent steps, or more traces.
		}
		m.ids[mutant.name] = idsOf(r, report.New)
		m.findings, m.distinct = m.findings+len(r.Findings), m.distinct+len(m.ids[mutant.name])
		for seed := range *pairSeeds {
			if err := m.rerun(ctx, mutant, 2+seed); err != nil {
				return fmt.Errorf("%s: %w", mutant.name, err)
			}
		}
	}
	return nil
}

// rerun counts a false alarm if the run fails on an id that was saved. An id that was never saved would fail with any way of matching.
func (m *pairStudy) rerun(ctx context.Context, mutant mutant, seed int) error {
	r, err := m.searchWithKnown(ctx, seed, *pairTraces, mutant)
	failed := slices.Concat(idsOf(r, report.New), idsOf(r, report.Fixed))
	stored := slices.DeleteFunc(slices.Clone(failed), m.lacks(mutant))
	m.falseAlarms.count(len(stored) > 0)
	if len(failed) > 0 {
		fmt.Printf("%s fails under seed %d on %s, of which these ids were known: %s\n", mutant.name, seed, failed, stored)
	}
	return err
}

// lacks returns a function that reports whether an id is missing from the mutant's own findings.
func (m *pairStudy) lacks(mutant mutant) func(id string) bool {
	return func(id string) bool { return !slices.Contains(m.ids[mutant.name], id) }
}

func (m *pairStudy) tryPairs(ctx context.Context) error {
	var pairs [][2]mutant
	for _, first := range m.board.mutants {
		for _, second := range m.board.mutants {
			shared := slices.DeleteFunc(slices.Clone(m.ids[second.name]), m.lacks(first))
			if len(shared) > 0 && m.board.compatible(first, second) {
				pairs = append(pairs, [2]mutant{first, second})
			}
		}
	}
	m.pairs = len(pairs)
	for _, pair := range draw(pairs, *sample) {
		if err := m.tryPair(ctx, pair[0], pair[1]); err != nil {
			return fmt.Errorf("%s with %s: %w", pair[0].name, pair[1].name, err)
		}
	}
	return nil
}

// tryPair checks whether the second mutant gives a new finding while the first mutant's findings are known. It tries short runs first.
func (m *pairStudy) tryPair(ctx context.Context, first, second mutant) error {
	var found []string
	failed := false
	for _, n := range []int{*pairTraces / 30, *pairTraces / 6, *pairTraces} {
		r, err := m.searchWithKnown(ctx, 2, max(n, 1), first, second)
		if err != nil {
			return err
		}
		failed = failed || r.Verdict == report.Fail
		if found, err = m.dueToSecond(ctx, r, first); err != nil {
			return err
		}
		if len(found) > 0 {
			break
		}
	}
	m.failed.count(failed)
	m.caught.count(len(found) > 0)
	// Matching by id gets credit whenever the second mutant has an id that the first lacks, even if this run did not see that id.
	m.byID.count(slices.ContainsFunc(slices.Concat(m.ids[second.name], found), m.lacks(first)))
	if len(found) == 0 {
		fmt.Printf("%s hides %s: %s\n", first.name, second.name, strings.Join(m.ids[second.name], " "))
	}
	return nil
}

// dueToSecond returns the ids of the new findings that the first mutant alone does not reproduce. The other new findings are only
// further traces of the first mutant's bug, so they do not count.
func (m *pairStudy) dueToSecond(ctx context.Context, r report.Report, first mutant) (ids []string, err error) {
	built, err := m.board.with(first)
	if err != nil {
		return nil, err
	}
	t, err := built.open(ctx, session.Options{})
	if err != nil {
		return nil, err
	}
	client := t.Client()
	defer client.Close()
	for _, f := range r.Findings {
		if f.Status != report.New {
			continue
		}
		tr, err := trace.Parse(f.ID, []byte(f.Trace))
		if err != nil {
			return nil, err
		}
		alone, err := t.Session.Replay(ctx, client, session.File{Trace: tr})
		if err != nil {
			return nil, err
		}
		if v := alone.Find(f.ID); v == nil || v.Message() != f.Message || v.Trace.Len() != f.Steps {
			ids = append(ids, f.ID)
		}
	}
	return ids, nil
}

// draw shuffles the items with a fixed seed, and returns n of them, or all of them if n is 0.
func draw[T any](items []T, n int) []T {
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items[:min(cmp.Or(n, len(items)), len(items))]
}

func idsOf(r report.Report, status report.Status) (ids []string) {
	for _, f := range r.Findings {
		if f.Status == status {
			ids = append(ids, f.ID)
		}
	}
	return slices.Compact(ids)
}
