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

// fate is what became of a mutant.
type fate struct {
	mutant
	// finding is the one by which the suite killed it, or "".
	finding             string
	reached, byUpstream bool
}

// killCount counts some mutants.
type killCount struct{ all, ours, theirs, onlyOurs, onlyTheirs, unreached int }

func (s *killCount) add(f fate) {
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

// table has a row for each group of mutants of which one survives the suite, and one for all.
func table(heading string, fates []fate, groupOf func(fate) string) string {
	var total killCount
	groups := map[string]*killCount{}
	for _, f := range fates {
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

func printFates(w io.Writer, fates []fate) error {
	var survivors, killers [][]string
	kills := map[string]int{}
	for _, f := range fates {
		if f.finding != "" {
			rule, _, _ := strings.Cut(f.finding, ":")
			kills[rule]++
			continue
		}
		row := []string{fmt.Sprintf("%s:%d", f.at.Filename, f.at.Line), f.function, f.kind, "", ""}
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
	_, err := fmt.Fprintf(w, "The mutants that survive the suite:\n%s\nThe rules that kill the others:\n%s\n%s\n%s", report.Table(survivors), report.Table(killers),
		table("function", fates, func(f fate) string { return f.function }), table("kind", fates, func(f fate) string { return f.kind }))
	return err
}
