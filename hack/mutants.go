package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/worker"
)

var (
	mutantsFlags = flag.NewFlagSet("mutants", flag.ExitOnError)
	seeds        = mutantsFlags.Int("seeds", 10, "run each mutant under seeds 1 to `N`")
	only         = mutantsFlags.String("run", "", "run only the mutants whose names match this `regexp`")
	noRace       = mutantsFlags.Bool("no-race", false, "leave out the mutants that need a build with the race detector")
	baseline     = mutantsFlags.Int("baseline", 0, "also try uniformly random steps, for at most `N` steps per seed")
)

// row holds the results for one mutant under every seed.
type row struct {
	mutant
	generated, uniform []catch
	err                error
}

func runMutants(ctx context.Context) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	all, err := loadMutants(root)
	if err != nil {
		return err
	}
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(m mutant) bool { return !pattern.MatchString(m.name) || m.race && *noRace })
	if len(all) == 0 || *seeds < 1 {
		return errors.New("-run and -seeds leave nothing to run")
	}
	scratch, err := os.MkdirTemp("", "mutants-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	board, err := newSwitchboard(ctx, root, scratch, all)
	if err != nil {
		return err
	}
	rows := make([]row, len(all))
	var running sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, m := range all {
		cores <- struct{}{}
		running.Go(func() {
			rows[i] = row{mutant: m}
			rows[i].err = rows[i].measure(ctx, root, scratch, board)
			<-cores
		})
	}
	running.Wait()
	printTable(rows)
	return verdict(rows)
}

// build returns the switchboard with this mutant on, or a separate build if the switchboard does not contain the mutant.
func (r *row) build(ctx context.Context, root, scratch string, board *switchboard) (mutantBuild, error) {
	if slices.ContainsFunc(board.mutants, func(m mutant) bool { return m.name == r.name }) {
		return board.with(r.mutant)
	}
	dir, err := os.MkdirTemp(scratch, "own")
	if err != nil {
		return mutantBuild{}, err
	}
	return r.buildAlone(ctx, root, dir)
}

func (r *row) measure(ctx context.Context, root, scratch string, board *switchboard) error {
	built, err := r.build(ctx, root, scratch, board)
	if err != nil {
		return err
	}
	catches := map[worker.Source]*[]catch{worker.Generated: &r.generated}
	if *baseline > 0 {
		catches[worker.Uniform] = &r.uniform
	}
	for source, list := range catches {
		for seed := range uint64(*seeds) {
			c, err := built.search(ctx, seed+1, source, *baseline)
			if err != nil {
				return fmt.Errorf("mutant %s: %w", r.name, err)
			}
			*list = append(*list, c)
		}
	}
	for i, c := range r.generated {
		switch {
		case len(c.ids) == 0:
			return fmt.Errorf("mutant %s survives seed %d", r.name, i+1)
		case r.rule != "" && !slices.Contains(c.rules, r.rule):
			return fmt.Errorf("%s does not catch mutant %s under seed %d", r.rule, r.name, i+1)
		case c.shortest > r.maxSteps:
			return fmt.Errorf("mutant %s shrinks only to %d steps", r.name, c.shortest)
		}
	}
	return nil
}

func steps(c catch) int  { return c.steps }
func shrunk(c catch) int { return c.shrunk }

func column(catches []catch, of func(catch) int) (values []int) {
	for _, c := range catches {
		values = append(values, of(c))
	}
	slices.Sort(values)
	return values
}

func median(catches []catch, of func(catch) int) int {
	values := column(catches, of)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// rulesOf returns the rules that caught a mutant, under any seed.
func (r row) rulesOf() (names []string) {
	for _, c := range r.generated {
		names = append(names, c.rules...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// score sums up how well one source of traces does over all the mutants.
type score struct {
	logSteps     float64
	rows, caught int
}

// add counts one mutant's results, and returns its table cell. With -baseline, both sources get the same limit on steps.
func (s *score) add(catches []catch) string {
	if len(catches) == 0 {
		return ""
	}
	n := median(catches, steps)
	cell := strconv.Itoa(n)
	if *baseline > 0 && n >= *baseline {
		n = *baseline
		if slices.ContainsFunc(catches, func(c catch) bool { return len(c.ids) == 0 }) {
			cell = "over " + strconv.Itoa(n)
		}
	} else {
		s.caught++
	}
	s.logSteps, s.rows = s.logSteps+math.Log(float64(max(n, 1))), s.rows+1
	return cell
}

func (s *score) String() string {
	return fmt.Sprintf("%.0f steps, %d of %d caught", math.Exp(s.logSteps/float64(s.rows)), s.caught, s.rows)
}

func printTable(rows []row) {
	fmt.Println("| mutant | caught by | generator | uniform | shrunk |\n| --- | --- | --- | --- | --- |")
	var generated, uniform score
	var all []catch
	for _, r := range rows {
		if len(r.generated) == 0 {
			continue
		}
		all = append(all, r.generated...)
		fmt.Printf("| %s | %s | %s | %s | %d |\n", r.name, strings.Join(r.rulesOf(), ", "),
			generated.add(r.generated), uniform.add(r.uniform), slices.Max(column(r.generated, shrunk)))
	}
	all = slices.DeleteFunc(all, func(c catch) bool { return len(c.ids) == 0 })
	if len(all) == 0 {
		return
	}
	fmt.Printf("\n%d mutants, %d seeds. Geometric mean of the median steps:\ngenerator: %s\n", len(rows), *seeds, &generated)
	if *baseline > 0 {
		fmt.Printf("uniform: %s\n", &uniform)
	}
	lengths := column(all, shrunk)
	short, _ := slices.BinarySearch(lengths, shortTrace+1)
	fmt.Printf("The first failing trace shrank to a median of %d steps, and to at most %d in %d of %d catches.\n",
		median(all, shrunk), shortTrace, short, len(all))
}

// verdict fails if a mutant survived, or if some rule caught no mutant and so may never fire. Plugin rules have their own mutants.
func verdict(rows []row) error {
	var errs []error
	var fired []string
	for _, r := range rows {
		errs, fired = append(errs, r.err), append(fired, r.rulesOf()...)
	}
	// Random traces have no expect lines, and check.Scheduled needs a whole scheduler.
	exempt := []*check.Rule{check.Expect, check.Scheduled}
	for _, rule := range check.All() {
		if *only == "" && !*noRace && !slices.Contains(exempt, rule) && !slices.Contains(fired, rule.Name) {
			errs = append(errs, fmt.Errorf("no mutant makes %s fire", rule.Name))
		}
	}
	return errors.Join(errs...)
}
