package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
)

// Merge joins the shards of each target into one report.
func Merge(shards []Report) (merged []Report, err error) {
	byTarget := map[string][]Report{}
	var targets []string
	for _, shard := range shards {
		if shard.Seed != shards[0].Seed {
			return nil, fmt.Errorf("the reports have different seeds, %d and %d, so they are not shards of one run", shards[0].Seed, shard.Seed)
		}
		if byTarget[shard.Target] == nil {
			targets = append(targets, shard.Target)
		}
		byTarget[shard.Target] = append(byTarget[shard.Target], shard)
	}
	for _, target := range targets {
		r, err := mergeTarget(byTarget[target])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", target, err)
		}
		merged = append(merged, r)
	}
	return merged, nil
}

func mergeTarget(shards []Report) (Report, error) {
	first := shards[0]
	r := Report{
		Version: Version, Target: first.Target, Seed: first.Seed, Shard: Shard{Count: 1},
		Findings: []Finding{}, Skipped: first.Skipped, Without: first.Without, ReplayFlags: first.ReplayFlags,
		Conform: first.Conform, Started: first.Started,
	}
	present := map[int]bool{}
	for _, shard := range shards {
		switch {
		case shard.Shard.Count != first.Shard.Count:
			return r, fmt.Errorf("shards %s and %s disagree on the number of shards", first.Shard, shard.Shard)
		case r.Scope != nil && shard.Scope != nil && !slices.Equal(r.Scope, shard.Scope):
			return r, fmt.Errorf("shard %s ran with %q and another with %q, so they are not shards of one run",
				shard.Shard, strings.Join(shard.Scope, " "), strings.Join(r.Scope, " "))
		case shard.Conform != first.Conform:
			return r, fmt.Errorf("shards %s and %s come from different releases of conform, in which the same seed gives different traces", first.Shard, shard.Shard)
		case present[shard.Shard.Index]:
			return r, fmt.Errorf("shard %s is given twice", shard.Shard)
		}
		present[shard.Shard.Index] = true
		r.addShard(shard)
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		f.Severity = cmp.Or(f.Severity, check.SeverityOf(f.ID)) // Reports of earlier releases have no severity.
	}
	SortFindings(r.Findings)
	r.SetVerdict()
	if missing := first.Shard.Count - len(present); missing > 0 {
		i := 0
		for present[i] {
			i++
		}
		r.Verdict, r.Reason = Inconclusive, fmt.Sprintf("%s missing, the first being %s", Plural(missing, "shard"), Shard{i, first.Shard.Count})
	}
	return r, nil
}

func (r *Report) addShard(shard Report) {
	if shard.Scope != nil {
		r.Scope, r.Base = shard.Scope, shard.Base
	}
	r.Traces += shard.Traces
	r.Replayed += shard.Replayed
	r.TracesAsked += shard.TracesAsked
	r.BaseUndecided += shard.BaseUndecided
	r.Notes = join(r.Notes, shard.Notes, func(note string) string { return note }, func(note, _ string) string { return note })
	r.Steps += shard.Steps
	r.EndedEarly += shard.EndedEarly
	if !shard.derivedReason() {
		r.Reason = cmp.Or(r.Reason, shard.Reason)
	}
	r.Findings = join(r.Findings, shard.Findings, Finding.identity, shorter)
	r.Rules = join(r.Rules, shard.Rules, func(rule Rule) string { return rule.Rule }, func(a, b Rule) Rule {
		a.Checks += b.Checks
		return a
	})
	r.Minimums = join(r.Minimums, shard.Minimums, func(m Minimum) string { return m.Name }, func(a, b Minimum) Minimum {
		a.Count += b.Count
		return a
	})
	name := func(c Count) string { return c.Name }
	sum := func(a, b Count) Count { return Count{a.Name, a.Count + b.Count} }
	r.Coverage.Moves = join(r.Coverage.Moves, shard.Coverage.Moves, name, sum)
	r.Coverage.Conditions = join(r.Coverage.Conditions, shard.Coverage.Conditions, name, sum)
}

// shorter merges two shards' copies of a finding into the shorter copy. The result is fixed only if both are, and new if either is.
func shorter(a, b Finding) Finding {
	if a.Status == Fixed || b.Status != Fixed && b.Steps < a.Steps {
		a, b = b, a
	}
	if b.Status == New {
		a.Status = New
	}
	return a
}

// join appends items to a list. An item whose key is already in the list is combined with the existing item.
func join[T any](list, more []T, key func(T) string, combine func(T, T) T) []T {
	for _, item := range more {
		if i := slices.IndexFunc(list, func(other T) bool { return key(other) == key(item) }); i >= 0 {
			list[i] = combine(list[i], item)
		} else {
			list = append(list, item)
		}
	}
	return list
}
