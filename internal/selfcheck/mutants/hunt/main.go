// Command hunt prints how fast the suite catches each mutant of impl. It fails if one survives.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/selfcheck/mutants"
	"github.com/queueconform/queueconform/internal/worker"
)

var (
	seeds    = flag.Int("seeds", 10, "run each mutant under seeds 1 to `N`")
	only     = flag.String("run", "", "run only the mutants whose names match this `regexp`")
	noRace   = flag.Bool("no-race", false, "leave out the mutants that need a build with the race detector")
	baseline = flag.Int("baseline", 0, "also try the generator with no guide, and uniformly random steps, each for at most `N` steps a seed")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// row is one mutant under every seed.
type row struct {
	mutants.Mutant
	guided, unguided, uniform []mutants.Catch
	err                       error
}

func run(ctx context.Context) error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	all, err := mutants.Load(root)
	if err != nil {
		return err
	}
	pattern, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	all = slices.DeleteFunc(all, func(m mutants.Mutant) bool { return !pattern.MatchString(m.Name) || m.Race && *noRace })
	if len(all) == 0 || *seeds < 1 {
		return errors.New("-run and -seeds leave nothing to run")
	}
	scratch, err := os.MkdirTemp("", "mutants-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	board, err := mutants.NewSwitchboard(ctx, root, scratch, all)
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
func (r *row) build(ctx context.Context, root, scratch string, board *mutants.Switchboard) (mutants.Built, error) {
	if slices.ContainsFunc(board.Mutants, func(m mutants.Mutant) bool { return m.Name == r.Name }) {
		return board.On(r.Mutant)
	}
	dir, err := os.MkdirTemp(scratch, "own")
	if err != nil {
		return mutants.Built{}, err
	}
	return r.Build(ctx, root, dir)
}

func (r *row) measure(ctx context.Context, root, scratch string, board *mutants.Switchboard) error {
	built, err := r.build(ctx, root, scratch, board)
	if err != nil {
		return err
	}
	catches := map[worker.Source]*[]mutants.Catch{worker.Guided: &r.guided}
	if *baseline > 0 {
		catches[worker.Unguided], catches[worker.Uniform] = &r.unguided, &r.uniform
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
	for i, c := range r.guided {
		switch {
		case len(c.IDs) == 0:
			return fmt.Errorf("mutant %s survives seed %d", r.Name, i+1)
		case c.Shortest > r.Longest:
			return fmt.Errorf("mutant %s shrinks only to %d steps", r.Name, c.Shortest)
		}
	}
	return nil
}

func steps(c mutants.Catch) int  { return c.Steps }
func shrunk(c mutants.Catch) int { return c.Shrunk }

func column(catches []mutants.Catch, of func(mutants.Catch) int) (values []int) {
	for _, c := range catches {
		values = append(values, of(c))
	}
	slices.Sort(values)
	return values
}

func median(catches []mutants.Catch, of func(mutants.Catch) int) int {
	values := column(catches, of)
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}

// rulesOf returns the rules that caught a mutant, under any seed.
func (r row) rulesOf() (names []string) {
	for _, c := range r.guided {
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
func (s *score) add(catches []mutants.Catch) string {
	if len(catches) == 0 {
		return ""
	}
	n := median(catches, steps)
	cell := strconv.Itoa(n)
	if *baseline > 0 && n >= *baseline {
		n = *baseline
		if slices.ContainsFunc(catches, func(c mutants.Catch) bool { return len(c.IDs) == 0 }) {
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
	fmt.Println("| mutant | caught by | guided | unguided | uniform | shrunk |\n| --- | --- | --- | --- | --- | --- |")
	var guided, unguided, uniform score
	var all []mutants.Catch
	for _, r := range rows {
		if len(r.guided) == 0 {
			continue
		}
		all = append(all, r.guided...)
		fmt.Printf("| %s | %s | %s | %s | %s | %d |\n", r.Name, strings.Join(r.rulesOf(), ", "),
			guided.add(r.guided), unguided.add(r.unguided), uniform.add(r.uniform), slices.Max(column(r.guided, shrunk)))
	}
	all = slices.DeleteFunc(all, func(c mutants.Catch) bool { return len(c.IDs) == 0 })
	if len(all) == 0 {
		return
	}
	fmt.Printf("\n%d mutants, %d seeds. Geometric mean of the median steps:\nguided: %s\n", len(rows), *seeds, &guided)
	if *baseline > 0 {
		fmt.Printf("unguided: %s\nuniform: %s\n", &unguided, &uniform)
	}
	lengths := column(all, shrunk)
	short, _ := slices.BinarySearch(lengths, mutants.ShortTrace+1)
	fmt.Printf("The first failing trace shrank to a median of %d steps, and to at most %d in %d of %d catches.\n",
		median(all, shrunk), mutants.ShortTrace, short, len(all))
}

// verdict also demands that every rule has fired, since one that cannot is no check.
// The real plugins have mutants of their own.
func verdict(rows []row) error {
	var errs []error
	var fired []string
	for _, r := range rows {
		errs, fired = append(errs, r.err), append(fired, r.rulesOf()...)
	}
	// Only people write expect lines, and the other two take a whole scheduler.
	exempt := []*check.Rule{check.Expect, check.PluginWake, check.Scheduled}
	for _, rule := range check.All() {
		if *only == "" && !*noRace && !slices.Contains(exempt, rule) && !slices.Contains(fired, rule.Name) {
			errs = append(errs, fmt.Errorf("no mutant makes %s fire", rule.Name))
		}
	}
	return errors.Join(errs...)
}
