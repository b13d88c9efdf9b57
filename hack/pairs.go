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
	pairTraces  = pairsFlags.Int("traces", 10000, "store each mutant's findings after `N` traces, and give each later run as many")
	pairSeeds   = pairsFlags.Int("seeds", 1, "run each accepted mutant under `N` new seeds")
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
	m := &measure{scratch: scratch, ids: map[string][]string{}}
	for _, stage := range []func(context.Context) error{m.build, m.acceptEach, m.addSeconds} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	fmt.Printf("%d mutants were found, as %d findings of %d ids. Accepted, they failed %d of %d runs under new seeds.\n",
		len(m.ids), m.findings, m.distinct, m.red.hits, m.red.of)
	fmt.Printf("%d ordered pairs share an id. The run fails in %s. A new finding is due to the second mutant in %s, and by id alone in %s.\n",
		m.pairs, m.failed, m.caught, m.byID)
	if 100*m.caught.hits < 95*m.caught.of {
		return errors.New("95% of the pairs must fail")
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

type measure struct {
	scratch string
	board   *Switchboard
	// ids holds those that each mutant shows alone.
	ids                       map[string][]string
	findings, distinct, pairs int
	red, failed, caught, byID share
}

func (m *measure) build(ctx context.Context) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	all, err := Load(root)
	if err != nil {
		return err
	}
	pattern, err := regexp.Compile(*pairMutants)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(m Mutant) bool { return !pattern.MatchString(m.Name) })
	m.board, err = NewSwitchboard(ctx, root, m.scratch, draw(all, *fewer))
	return err
}

// search does as `conform run --all-features --no-corpus` with some mutants on.
func (m *measure) search(ctx context.Context, opts session.Options, seed, traces int, on ...Mutant) (report.Report, error) {
	built, err := m.board.On(on...)
	if err != nil {
		return report.Report{}, err
	}
	opts.Scope.AllFeatures, opts.NoCorpus = true, true
	t, err := built.Open(ctx, opts)
	if err != nil {
		return report.Report{}, err
	}
	// The time is for the mutants that hang or crash.
	plan := supervise.Plan{Seed: uint64(seed), Traces: traces, Time: time.Minute, Shard: report.Shard{Count: 1}, Jobs: runtime.GOMAXPROCS(0)}
	r, err := t.Report(t.Explore(ctx, plan))
	return r, cmp.Or(err, ctx.Err())
}

// accepting runs with the stored findings of the first mutant. A verdict does not depend on shrinking, so it does none.
func (m *measure) accepting(ctx context.Context, seed, traces int, on ...Mutant) (report.Report, error) {
	known, err := session.Load(filepath.Join(m.scratch, on[0].Name))
	if err != nil {
		return report.Report{}, err
	}
	return m.search(ctx, session.Options{Known: known, ShrinkTime: time.Nanosecond}, seed, traces, on...)
}

// acceptEach stores the findings of each mutant, and sees whether it then passes.
func (m *measure) acceptEach(ctx context.Context) error {
	for _, mutant := range m.board.Mutants {
		r, err := m.search(ctx, session.Options{}, 1, *pairTraces, mutant)
		if err == nil {
			err = report.NewFolder(filepath.Join(m.scratch, mutant.Name), mutant.Name, nil).Save(r.Findings)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", mutant.Name, err)
		}
		if len(r.Findings) == 0 {
			continue // It needs concurrent steps, or more traces.
		}
		m.ids[mutant.Name] = idsOf(r, report.New)
		m.findings, m.distinct = m.findings+len(r.Findings), m.distinct+len(m.ids[mutant.Name])
		for seed := range *pairSeeds {
			if err := m.rerun(ctx, mutant, 2+seed); err != nil {
				return fmt.Errorf("%s: %w", mutant.Name, err)
			}
		}
	}
	return nil
}

// rerun counts a run as red if it fails on a stored id. One that the first run never saw fails by id alone too.
func (m *measure) rerun(ctx context.Context, mutant Mutant, seed int) error {
	r, err := m.accepting(ctx, seed, *pairTraces, mutant)
	failed := slices.Concat(idsOf(r, report.New), idsOf(r, report.Fixed))
	stored := slices.DeleteFunc(slices.Clone(failed), m.lacks(mutant))
	m.red.count(len(stored) > 0)
	if len(failed) > 0 {
		fmt.Printf("%s fails under seed %d on %s, of which it had stored %s\n", mutant.Name, seed, failed, stored)
	}
	return err
}

// lacks returns a test of whether a mutant alone did not show an id.
func (m *measure) lacks(mutant Mutant) func(id string) bool {
	return func(id string) bool { return !slices.Contains(m.ids[mutant.Name], id) }
}

func (m *measure) addSeconds(ctx context.Context) error {
	var pairs [][2]Mutant
	for _, first := range m.board.Mutants {
		for _, second := range m.board.Mutants {
			shared := slices.DeleteFunc(slices.Clone(m.ids[second.Name]), m.lacks(first))
			if len(shared) > 0 && m.board.Together(first, second) {
				pairs = append(pairs, [2]Mutant{first, second})
			}
		}
	}
	m.pairs = len(pairs)
	for _, pair := range draw(pairs, *sample) {
		if err := m.add(ctx, pair[0], pair[1]); err != nil {
			return fmt.Errorf("%s with %s: %w", pair[0].Name, pair[1].Name, err)
		}
	}
	return nil
}

// add sees whether a second mutant is a new finding. Most are at once, so it tries short runs first.
func (m *measure) add(ctx context.Context, first, second Mutant) error {
	var found []string
	failed := false
	for _, n := range []int{*pairTraces / 30, *pairTraces / 6, *pairTraces} {
		r, err := m.accepting(ctx, 2, max(n, 1), first, second)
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
	// The baseline is given every pair in which the second has an id of its own, whether or not this run saw it.
	m.byID.count(slices.ContainsFunc(slices.Concat(m.ids[second.Name], found), m.lacks(first)))
	if len(found) == 0 {
		fmt.Printf("%s hides %s: %s\n", first.Name, second.Name, strings.Join(m.ids[second.Name], " "))
	}
	return nil
}

// dueToSecond returns the ids of the new findings whose traces do not fail so with the first mutant alone.
// Any other is a way to the first mutant that its stored findings lack, and is no credit to the matching.
func (m *measure) dueToSecond(ctx context.Context, r report.Report, first Mutant) (ids []string, err error) {
	built, err := m.board.On(first)
	if err != nil {
		return nil, err
	}
	t, err := built.Open(ctx, session.Options{})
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

// draw returns n items, or all if n is 0.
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
