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
	baseline     = mutantsFlags.Int("baseline", 0, "also try uniformly random steps, for at most `N` steps a seed")
)

// row is one mutant under every seed.
type row struct {
	Mutant
	generated, uniform []Catch
	err                error
}

func runMutants(ctx context.Context) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	all, err := Load(root)
	if err != nil {
		return err
	}
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(m Mutant) bool { return !pattern.MatchString(m.Name) || m.Race && *noRace })
	if len(all) == 0 || *seeds < 1 {
		return errors.New("-run and -seeds leave nothing to run")
	}
	scratch, err := os.MkdirTemp("", "mutants-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	board, err := NewSwitchboard(ctx, root, scratch, all)
	if err != nil {
		return err
	}
	rows := make([]row, len(all))
	var running sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, m := range all {
		cores <- struct{}{}
		running.Go(func() {
			rows[i] = row{Mutant: m}
			rows[i].err = rows[i].measure(ctx, root, scratch, board)
			<-cores
		})
	}
	running.Wait()
	printTable(rows)
	return verdict(rows)
}

// build takes the mutant from the switchboard, if that has it.
func (r *row) build(ctx context.Context, root, scratch string, board *Switchboard) (Built, error) {
	if slices.ContainsFunc(board.Mutants, func(m Mutant) bool { return m.Name == r.Name }) {
		return board.On(r.Mutant)
	}
	dir, err := os.MkdirTemp(scratch, "own")
	if err != nil {
		return Built{}, err
	}
	return r.Build(ctx, root, dir)
}

func (r *row) measure(ctx context.Context, root, scratch string, board *Switchboard) error {
	built, err := r.build(ctx, root, scratch, board)
	if err != nil {
		return err
	}
	catches := map[worker.Source]*[]Catch{worker.Generated: &r.generated}
	if *baseline > 0 {
		catches[worker.Uniform] = &r.uniform
	}
	for source, list := range catches {
		for seed := range uint64(*seeds) {
			c, err := built.Hunt(ctx, seed+1, source, *baseline)
			if err != nil {
				return fmt.Errorf("mutant %s: %w", r.Name, err)
			}
			*list = append(*list, c)
		}
	}
	for i, c := range r.generated {
		switch {
		case len(c.IDs) == 0:
			return fmt.Errorf("mutant %s survives seed %d", r.Name, i+1)
		case c.Shortest > r.Longest:
			return fmt.Errorf("mutant %s shrinks only to %d steps", r.Name, c.Shortest)
		}
	}
	return nil
}

func steps(c Catch) int  { return c.Steps }
func shrunk(c Catch) int { return c.Shrunk }

func column(catches []Catch, of func(Catch) int) (values []int) {
	for _, c := range catches {
		values = append(values, of(c))
	}
	slices.Sort(values)
	return values
}

func median(catches []Catch, of func(Catch) int) int {
	values := column(catches, of)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// rulesOf returns the rules that caught a mutant, under any seed.
func (r row) rulesOf() (names []string) {
	for _, c := range r.generated {
		for _, id := range c.IDs {
			rule := check.Of(id)
			names = append(names, rule.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// score sums up one source of traces over the mutants.
type score struct {
	logSteps     float64
	rows, caught int
}

// add counts a mutant, and returns its cell. With a baseline every source is held to the same limit.
func (s *score) add(catches []Catch) string {
	if len(catches) == 0 {
		return ""
	}
	n := median(catches, steps)
	cell := strconv.Itoa(n)
	if *baseline > 0 && n >= *baseline {
		n = *baseline
		if slices.ContainsFunc(catches, func(c Catch) bool { return len(c.IDs) == 0 }) {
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
	var all []Catch
	for _, r := range rows {
		if len(r.generated) == 0 {
			continue
		}
		all = append(all, r.generated...)
		fmt.Printf("| %s | %s | %s | %s | %d |\n", r.Name, strings.Join(r.rulesOf(), ", "),
			generated.add(r.generated), uniform.add(r.uniform), slices.Max(column(r.generated, shrunk)))
	}
	all = slices.DeleteFunc(all, func(c Catch) bool { return len(c.IDs) == 0 })
	if len(all) == 0 {
		return
	}
	fmt.Printf("\n%d mutants, %d seeds. Geometric mean of the median steps:\ngenerator: %s\n", len(rows), *seeds, &generated)
	if *baseline > 0 {
		fmt.Printf("uniform: %s\n", &uniform)
	}
	lengths := column(all, shrunk)
	short, _ := slices.BinarySearch(lengths, ShortTrace+1)
	fmt.Printf("The first failing trace shrank to a median of %d steps, and to at most %d in %d of %d catches.\n",
		median(all, shrunk), ShortTrace, short, len(all))
}

// verdict also demands that every rule has fired, since one that cannot is no check.
// The real plugins have mutants of their own.
func verdict(rows []row) error {
	var errs []error
	var fired []string
	for _, r := range rows {
		errs, fired = append(errs, r.err), append(fired, r.rulesOf()...)
	}
	// Only people write expect lines, and the other rule takes a whole scheduler.
	exempt := []*check.Rule{check.Expect, check.Scheduled}
	for _, rule := range check.All() {
		if *only == "" && !*noRace && !slices.Contains(exempt, rule) && !slices.Contains(fired, rule.Name) {
			errs = append(errs, fmt.Errorf("no mutant makes %s fire", rule.Name))
		}
	}
	return errors.Join(errs...)
}
