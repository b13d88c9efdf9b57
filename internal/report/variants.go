package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Name is the finding's id and, if it is not the first with that id, its number.
func (f Finding) Name() string {
	if f.Variant == 0 {
		return f.ID
	}
	return fmt.Sprintf("%s #%d", f.ID, f.Variant)
}

// identity is what the same finding has in every shard.
func (f Finding) identity() string {
	if f.Way == "" {
		return f.Name()
	}
	return f.ID + " by " + f.Way
}

func traceName(id string, variant int) string {
	if variant == 0 {
		return FileName(id) + ".trace"
	}
	return fmt.Sprintf("%s.%d.trace", FileName(id), variant)
}

// VariantOf returns the number that a finding was saved under.
func VariantOf(id, path string) int {
	number := strings.TrimPrefix(strings.TrimSuffix(filepath.Base(path), ".trace"), FileName(id)+".")
	variant, err := strconv.Atoi(number)
	if err != nil || variant < 2 {
		return 0
	}
	return variant
}

// Arrange sorts findings, and gives those of one id different numbers.
// Those of known entries keep theirs, so that no new one is saved over them.
func Arrange(findings []Finding) {
	for i := range findings {
		if findings[i].Way != "" {
			findings[i].Variant = 0
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		hasWay := func(f Finding) int { return min(len(f.Way), 1) }
		return cmp.Or(cmp.Compare(a.ID, b.ID), hasWay(a)-hasWay(b), a.Variant-b.Variant, a.Steps-b.Steps, cmp.Compare(a.Way, b.Way))
	})
	taken := map[string]bool{}
	for i := range findings {
		f := &findings[i]
		for taken[f.Name()] {
			f.Variant = max(f.Variant+1, 2)
		}
		taken[f.Name()] = true
	}
}
