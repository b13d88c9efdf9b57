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
	"time"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/selfcheck/mutants"
)

var (
	seeds    = flag.Int("seeds", 10, "run each mutant under seeds 1 to `N`")
	only     = flag.String("run", "", "run only the mutants whose names match this `regexp`")
	baseline = flag.Duration("baseline", 0, "also try uniformly random steps, for at most this long a seed")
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
	guided, uniform []mutants.Catch
	err             error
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
	all = slices.DeleteFunc(all, func(m mutants.Mutant) bool { return !pattern.MatchString(m.Name) })
	if len(all) == 0 || *seeds < 1 {
		return errors.New("-run and -seeds leave nothing to run")
	}
	rows := make([]row, len(all))
	var running sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, m := range all {
		cores <- struct{}{}
		running.Go(func() {
			rows[i] = row{Mutant: m}
			rows[i].err = rows[i].measure(ctx, root)
			<-cores
		})
	}
	running.Wait()
	printTable(rows)
	return verdict(rows)
}

func (r *row) measure(ctx context.Context, root string) error {
	scratch, err := os.MkdirTemp("", "mutant-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	built, err := r.Build(ctx, root, scratch)
	if err != nil {
		return err
	}
	for seed := uint64(1); seed <= uint64(*seeds); seed++ {
		c, err := built.Hunt(ctx, seed, false, mutants.Patience)
		switch r.guided = append(r.guided, c); {
		case err != nil:
			return fmt.Errorf("mutant %s: %w", r.Name, err)
		case len(c.IDs) == 0:
			return fmt.Errorf("mutant %s survives seed %d", r.Name, seed)
		case *baseline > 0:
			if c, err = built.Hunt(ctx, seed, true, *baseline); err != nil {
				return fmt.Errorf("mutant %s: %w", r.Name, err)
			}
			r.uniform = append(r.uniform, c)
		}
	}
	if longest := slices.Max(column(r.guided, shrunk)); longest > r.Longest {
		return fmt.Errorf("mutant %s shrinks only to %d steps", r.Name, longest)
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

func printTable(rows []row) {
	fmt.Println("| mutant | caught by | median steps | uniform | shrunk |\n| --- | --- | --- | --- | --- |")
	var logGuided, logUniform, n float64
	var slowest time.Duration
	for _, r := range rows {
		if len(r.guided) == 0 {
			continue
		}
		uniform := ""
		if len(r.uniform) > 0 {
			if uniform = strconv.Itoa(median(r.uniform, steps)); median(r.uniform, func(c mutants.Catch) int { return len(c.IDs) }) == 0 {
				uniform = "over " + uniform
			}
			logUniform += math.Log(float64(median(r.uniform, steps)))
		}
		logGuided, n = logGuided+math.Log(float64(median(r.guided, steps))), n+1
		for _, c := range r.guided {
			slowest = max(slowest, c.Time)
		}
		fmt.Printf("| %s | %s | %d | %s | %d |\n", r.Name, strings.Join(r.rulesOf(), ", "), median(r.guided, steps), uniform, slices.Max(column(r.guided, shrunk)))
	}
	fmt.Printf("\n%d mutants, %d seeds. Geometric mean of the median steps: %.0f.", len(rows), *seeds, math.Exp(logGuided/n))
	if *baseline > 0 {
		fmt.Printf(" Uniform: %.0f, or %.1f times as many.", math.Exp(logUniform/n), math.Exp((logUniform-logGuided)/n))
	}
	fmt.Printf(" Slowest catch: %s.\n", slowest.Round(100*time.Millisecond))
}

// verdict also demands that every rule has fired, since one that cannot is no check.
func verdict(rows []row) error {
	var errs []error
	var fired []string
	for _, r := range rows {
		errs, fired = append(errs, r.err), append(fired, r.rulesOf()...)
	}
	for _, rule := range check.All() {
		if *only == "" && rule != check.Expect && !slices.Contains(fired, rule.Name) {
			errs = append(errs, fmt.Errorf("no mutant makes %s fire", rule.Name))
		}
	}
	return errors.Join(errs...)
}
