package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/internal/report"
)

// mutantResult says whether the suite and upstream's tests killed a mutant.
type mutantResult struct {
	mechanicalMutant
	// finding is the id with which the suite killed the mutant, or "".
	finding             string
	reached, byUpstream bool
}

// killCount counts the mutants of one table row, by who killed them.
type killCount struct{ all, ours, theirs, onlyOurs, onlyTheirs, unreached int }

func (s *killCount) add(f mutantResult) {
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	killed := f.finding != ""
	s.all++
	count(&s.ours, killed)
	count(&s.theirs, f.byUpstream)
	count(&s.onlyOurs, killed && !f.byUpstream)
	count(&s.onlyTheirs, !killed && f.byUpstream)
	count(&s.unreached, !f.reached)
}

func (s *killCount) row(name string) []string {
	row := []string{name}
	for _, n := range []int{s.all, s.ours, s.theirs, s.onlyOurs, s.onlyTheirs, s.all - s.ours, s.unreached} {
		row = append(row, strconv.Itoa(n))
	}
	return row
}

// table returns a row for each group of mutants that has a survivor of the suite, and a row of totals.
func table(heading string, results []mutantResult, groupOf func(mutantResult) string) string {
	var total killCount
	groups := map[string]*killCount{}
	for _, f := range results {
		if groups[groupOf(f)] == nil {
			groups[groupOf(f)] = &killCount{}
		}
		groups[groupOf(f)].add(f)
		total.add(f)
	}
	rows := [][]string{{heading, "mutants", "suite kills", "upstream kills", "only suite", "only upstream", "survive suite", "never reached"}}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		if s := groups[name]; s.ours < s.all {
			rows = append(rows, s.row(name))
		}
	}
	return report.Table(append(rows, total.row("all")))
}

func printResults(w io.Writer, results []mutantResult) error {
	var survivors, killers [][]string
	kills := map[string]int{}
	for _, f := range results {
		if f.finding != "" {
			rule, _, _ := strings.Cut(f.finding, ":")
			kills[rule]++
			continue
		}
		row := []string{fmt.Sprintf("%s:%d", f.at.Filename, f.at.Line), f.function, f.change, "", ""}
		if f.byUpstream {
			row[3] = "upstream kills it"
		}
		if !f.reached {
			row[4] = "never reached"
		}
		survivors = append(survivors, row)
	}
	for _, rule := range slices.Sorted(maps.Keys(kills)) {
		killers = append(killers, []string{rule, strconv.Itoa(kills[rule])})
	}
	_, err := fmt.Fprintf(w, "The mutants that survive the suite:\n%s\nThe mutants killed by each rule:\n%s\n%s\n%s", report.Table(survivors), report.Table(killers),
		table("function", results, func(f mutantResult) string { return f.function }), table("change", results, func(f mutantResult) string { return f.change }))
	return err
}
