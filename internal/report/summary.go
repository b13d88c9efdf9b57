package report

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// topics describes in plain words the rules that share each prefix.
var topics = map[string]string{
	"membership": "where each pod is", "gauge": "metrics", "order": "the order of pops", "timing": "backoff and timeouts",
	"liveness": "that nothing waits forever", "nomination": "nominations", "group": "pod groups", "binding": "bindings",
	"record": "what the queue remembers of a pod", "plugin": "that plugins wake the pods they rejected",
	"cluster": "state after a restart, capacity, and coming to rest",
	"object":  "that pods are not modified", "race": "races", "crash": "crashes, hangs and leaks",
}

func rulePrefix(rule string) string {
	prefix, _, _ := strings.Cut(rule, "/")
	return prefix
}

// Checklist says in sentences what a run did and did not check.
type Checklist struct {
	Checked    string
	NotChecked []string
}

// Checks says what was checked, and what was not and why. With verbose it names every rule and stored trace.
func (r *Report) Checks(verbose bool) (s Checklist) {
	// Leave out the rule "expect": only stored traces have expect lines, so a run without them has missed nothing.
	rules := slices.DeleteFunc(slices.Clone(r.Rules), func(rule Rule) bool { return rule.Rule == "expect" })
	var checked []string
	var skips []Skip
	for _, rule := range rules {
		switch {
		case rule.Status == Skipped || rule.RarelyChecked && rule.Reason != "":
			skips = append(skips, Skip{rule.Rule, rule.Reason})
		case rule.Status == Unexercised:
			skips = append(skips, Skip{rule.Rule, "no trace reached a state in which these rules apply"})
		case rule.RarelyChecked:
			skips = append(skips, Skip{rule.Rule, fmt.Sprintf("checked only a few times, because violations ended %d of %s early", r.EndedEarly, Plural(r.Traces+r.Replayed, "trace"))})
		default:
			checked = append(checked, rule.Rule)
		}
	}
	if len(checked) > 0 {
		s.Checked = fmt.Sprintf("%d of %d rules: %s", len(checked), len(rules), strings.Join(topicsOf(checked, rules), "; "))
	}
	for _, group := range byReason(skips) {
		s.NotChecked = append(s.NotChecked, nameRules(group.names, rules, verbose)+": "+group.reason)
	}
	if len(r.Without) > 0 {
		s.NotChecked = append(s.NotChecked, "the steps "+strings.Join(r.Without, ", ")+": "+leftOut)
	}
	for _, group := range byReason(r.Skipped) {
		what := Plural(len(group.names), "stored trace")
		if verbose || len(group.names) == 1 {
			what = strings.Join(group.names, ", ")
		}
		s.NotChecked = append(s.NotChecked, what+": "+group.reason)
	}
	if missed := r.Coverage.Unreached(); len(missed) > 4 && !verbose {
		s.NotChecked = append(s.NotChecked, fmt.Sprintf("%d situations that no trace reached (--verbose lists them)", len(missed)))
	} else if len(missed) > 0 {
		s.NotChecked = append(s.NotChecked, "situations that no trace reached: "+strings.Join(missed, "; "))
	}
	return s
}

// includesPrefix reports whether names includes every rule that has the given prefix.
func includesPrefix(prefix string, names []string, all []Rule) bool {
	return !slices.ContainsFunc(all, func(rule Rule) bool { return rulePrefix(rule.Rule) == prefix && !slices.Contains(names, rule.Rule) })
}

func topicsOf(names []string, all []Rule) (list []string) {
	for _, name := range names {
		topic, ok := topics[rulePrefix(name)]
		if !ok {
			topic = name
		} else if !includesPrefix(rulePrefix(name), names, all) {
			topic += " (in part)"
		}
		if !slices.Contains(list, topic) {
			list = append(list, topic)
		}
	}
	return list
}

// nameRules lists rules by name. Unless verbose is set, it shortens all the rules of one prefix to their topic.
func nameRules(names []string, all []Rule, verbose bool) string {
	var list []string
	for _, name := range names {
		if topic, ok := topics[rulePrefix(name)]; ok && !verbose && includesPrefix(rulePrefix(name), names, all) {
			name = fmt.Sprintf("%s (%s/*)", topic, rulePrefix(name))
		}
		list = append(list, name)
	}
	return strings.Join(slices.Compact(list), ", ")
}

// Remarks returns the notes and hints to print below the summary.
func (r *Report) Remarks() []string {
	remarks := slices.Clone(r.Notes)
	for _, m := range r.Minimums {
		if !m.Once {
			remarks = append(remarks, fmt.Sprintf("%s %s.", m.Name, Plural(m.Count, "time")))
		}
	}
	if r.Traces < r.TracesAsked {
		remarks = append(remarks, fmt.Sprintf("Only %d of the %s asked for ran.", r.Traces, Plural(r.TracesAsked, "random trace")))
	}
	if r.BaseUndecided > 0 {
		remarks = append(remarks, fmt.Sprintf("For %s, the base could not run the original trace to the failing step, so a shorter trace was compared.",
			Plural(r.BaseUndecided, "violation")))
	}
	byFile := slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.KnownBy == ByFile || f.KnownBy == ByCatalogue })
	if r.Base == "" && byFile && slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Status == New }) {
		remarks = append(remarks, "A new finding may be another trace of a known bug. To see only what a change has caused, use conform run --base.")
	}
	return remarks
}

// Summary says what was and was not checked, and gives the verdict.
func (r *Report) Summary(verbose bool) string {
	var b strings.Builder
	if verbose {
		for _, count := range slices.Concat(r.Coverage.Moves, r.Coverage.Conditions) {
			fmt.Fprintf(&b, "%10d  %s\n", count.Count, count.Name)
		}
	}
	checks := r.Checks(verbose)
	if checks.Checked != "" {
		fmt.Fprintf(&b, "Checked %s.\n", checks.Checked)
	}
	if len(checks.NotChecked) > 0 {
		fmt.Fprintf(&b, "Not checked:\n  %s\n", strings.Join(checks.NotChecked, "\n  "))
	}
	if r.Coverage.Statements != nil {
		fmt.Fprintf(&b, "Covered %s.\n", r.Coverage.Statements)
	}
	for _, remark := range r.Remarks() {
		b.WriteString(remark + "\n")
	}
	return Escape(b.String() + r.Origin() + "\n" + r.Headline() + "\n")
}

// Origin says which release of the suite made the report, and when.
func (r *Report) Origin() string {
	if r.Conform == "" {
		return "An earlier release of conform made this report."
	}
	return fmt.Sprintf("conform %s, %s", r.Conform, r.Started.Format(time.RFC3339))
}

// Headline returns the verdict and the main counts in one line.
func (r *Report) Headline() string {
	parts := []string{fmt.Sprintf("%s: %s", r.Target, strings.ToUpper(string(r.Verdict)))}
	if r.Base != "" {
		parts[0] += " against " + r.Base
	}
	if r.Reason != "" {
		parts[0] += " (" + r.Reason + ")"
	}
	counts := map[string]int{}
	for _, b := range r.Bugs() {
		counts[b.StatusLabel()]++
	}
	for _, c := range []struct{ label, noun, after string }{
		{"new", "new bug", ""}, {"undecided", "undecided finding", ""}, {"fixed", "known finding", " fixed"}, {"known", "known bug", ""},
		{"base too", "bug", " that the base has too"}, {"base only", "bug", " that only the base has"},
	} {
		if n := counts[c.label]; n > 0 {
			parts = append(parts, Plural(n, c.noun)+c.after)
		}
	}
	parts = append(parts, Plural(r.Traces+r.Replayed, "trace"), Plural(r.Steps, "step"))
	if r.Seed != 0 {
		parts = append(parts, fmt.Sprint("seed ", r.Seed))
	}
	if r.Shard.Count > 1 {
		parts = append(parts, "shard "+r.Shard.String())
	}
	return strings.Join(parts, ", ")
}

type reasonGroup struct {
	reason string
	names  []string
}

func byReason(skips []Skip) (groups []reasonGroup) {
	for _, skip := range skips {
		i := slices.IndexFunc(groups, func(g reasonGroup) bool { return g.reason == skip.Reason })
		if i < 0 {
			i, groups = len(groups), append(groups, reasonGroup{reason: skip.Reason})
		}
		groups[i].names = append(groups[i].names, skip.Trace)
	}
	return groups
}
