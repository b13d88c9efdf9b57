package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Plain escapes control characters, so that a target's words cannot drive a terminal.
func Plain(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

func indent(text string) string {
	var b strings.Builder
	for line := range strings.Lines(strings.TrimRight(text, "\n") + "\n") {
		if line != "\n" {
			b.WriteString("    ")
		}
		b.WriteString(line)
	}
	return b.String()
}

// Plural returns "1 step" or "2 steps".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// TraitAdvice says what to do about the finding's trait.
func (f Finding) TraitAdvice() string {
	return "this goes away if the target declares " + f.Trait + "; do so only if the queue is meant to work that way"
}

// Describe writes one finding as a bug report.
func (r *Report) Describe(f Finding) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s %s (%s)\n", strings.ToUpper(string(f.Status)), f.Name(), Plural(f.Steps, "step"))
	if f.Status == Fixed {
		b.WriteString(indent(f.Message + ": " + f.File))
		return Plain(b.String())
	}
	body := []string{f.Sentence, "", markedTrace(f), "", f.Message}
	if f.Details != "" {
		body = append(body, strings.TrimSpace(f.Details))
	}
	if interleaving := f.Interleaving(); interleaving != "" {
		body = append(body, "", interleaving)
	}
	body = append(body, "")
	if f.Trait != "" {
		body = append(body, "trait: "+f.TraitAdvice())
	}
	if f.Note != "" {
		body = append(body, "note: "+f.Note)
	}
	if f.Reproduces != "" {
		body = append(body, "reproduces: "+f.Reproduces)
	}
	if f.File != "" {
		body = append(body, "saved:  "+f.File, "replay: "+r.ReplayCommand(f))
		if f.EvidenceDir != "" {
			body = append(body, "for kubectl: "+f.EvidenceDir)
		}
	}
	b.WriteString(indent(strings.Join(body, "\n")))
	return Plain(b.String())
}

// markedTrace shows the settings and steps, and points at the step that broke the rule.
func markedTrace(f Finding) string {
	var lines []string
	for line := range strings.SplitSeq(abridged(f.Trace), "\n") {
		if line != "" && line != "trace 1" && !strings.HasPrefix(line, "finding ") {
			lines = append(lines, "  "+line)
		}
	}
	if strings.HasPrefix(f.ID, "liveness/drain") {
		lines = append(lines, "  # the final drain")
	}
	if len(lines) > 0 && !strings.HasPrefix(f.ID, "crash/leak") {
		last := len(lines) - 1
		for last > 0 && strings.HasPrefix(lines[last], "  turn ") {
			last--
		}
		lines[last] += "    <- breaks here"
	}
	return strings.Join(lines, "\n")
}

// abridged leaves out the middle of a long trace.
func abridged(text string) string {
	const longest, head, tail = 200, 20, 60
	lines := slices.Collect(strings.Lines(text))
	if len(lines) <= longest {
		return text
	}
	note := gap(len(lines)-head-tail) + "; the trace's file has them all\n"
	return strings.Join(slices.Concat(lines[:head], []string{note}, lines[len(lines)-tail:]), "")
}

// gap stands for steps that are not shown. It is no comment, so that a trace with it cannot be pasted as if whole.
func gap(steps int) string { return "... " + Plural(steps, "step") + " left out" }

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ReplayCommand returns the command that replays a saved finding.
func (r *Report) ReplayCommand(f Finding) string {
	words := slices.Concat([]string{"conform", "replay", r.Target, f.File}, r.ReplayFlags)
	if strings.HasPrefix(f.ID, "race/") || strings.Contains(f.Trace, "\nand ") || strings.Contains(f.Trace, "\nturn ") {
		words = append(words, "--race")
	}
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Text writes the findings and a summary. Known findings take one line each, unless it is verbose.
func (r *Report) Text(verbose bool) string {
	var b strings.Builder
	for _, f := range r.Findings {
		if f.Status != Known || verbose {
			b.WriteString(r.Describe(f) + "\n")
		} else {
			b.WriteString(Plain(fmt.Sprintf("KNOWN %s: %s\n", f.Name(), f.Message)))
			if f.Note != "" {
				b.WriteString(Plain(indent("note: " + f.Note)))
			}
		}
	}
	return b.String() + r.Summary(verbose)
}

// Summary gives the verdict, and says what was not checked and why.
func (r *Report) Summary(verbose bool) string {
	var b strings.Builder
	var skips []Skip
	var unexercised, starved []string
	for _, rule := range r.Rules {
		switch {
		case rule.Status == Skipped:
			skips = append(skips, Skip{rule.Rule, rule.Reason})
		case rule.Starved:
			starved = append(starved, fmt.Sprintf("%s (%s)", rule.Rule, Plural(rule.Checks, "check")))
		// Only stored traces have expect lines, so a run without any has missed nothing.
		case rule.Status == Unexercised && rule.Rule != "expect":
			unexercised = append(unexercised, rule.Rule)
		}
	}
	rulesSkipped := len(skips)
	for _, step := range r.Without {
		skips = append(skips, Skip{stepRow(step), leftOut})
	}
	for _, group := range byReason(skips) {
		fmt.Fprintf(&b, "skipped %s: %s\n", strings.Join(group.names, ", "), group.reason)
	}
	for _, group := range byReason(r.Skipped) {
		what := Plural(len(group.names), "stored trace")
		if verbose || len(group.names) == 1 {
			what = strings.Join(group.names, ", ")
		}
		fmt.Fprintf(&b, "skipped %s: %s\n", what, group.reason)
	}
	if len(unexercised) > 0 {
		fmt.Fprintf(&b, "unexercised, since no trace met their condition: %s\n", strings.Join(unexercised, ", "))
	}
	if len(starved) > 0 {
		fmt.Fprintf(&b, "nearly unchecked, while findings cut %d of %s short: %s\n",
			r.EndedEarly, Plural(r.Traces+r.Replayed, "trace"), strings.Join(starved, ", "))
	}
	b.WriteString(r.Coverage.text(rulesSkipped, len(r.Rules), verbose))
	b.WriteString(r.Headline() + "\n")
	return Plain(b.String())
}

// Headline is the verdict in one line.
func (r *Report) Headline() string {
	parts := []string{fmt.Sprintf("%s: %s", r.Target, strings.ToUpper(string(r.Verdict)))}
	if r.Reason != "" {
		parts[0] += " (" + r.Reason + ")"
	}
	for _, status := range []Status{New, Known, Fixed} {
		if n := len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Status != status })); n > 0 {
			parts = append(parts, Plural(n, string(status)+" finding"))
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

// text says what was reached. What belongs to a skipped rule is out of reach, so it says how many those are.
func (c Coverage) text(skipped, rules int, verbose bool) string {
	var b strings.Builder
	all := slices.Concat(c.Moves, c.Conditions)
	if verbose {
		for _, count := range all {
			fmt.Fprintf(&b, "%10d  %s\n", count.Count, count.Name)
		}
	}
	if missed := c.Unreached(); len(all) > 0 {
		fmt.Fprintf(&b, "reached %d of %d moves and conditions", len(all)-len(missed), len(all))
		if skipped > 0 {
			fmt.Fprintf(&b, " in reach, with %d of %d rules skipped", skipped, rules)
		}
		switch {
		case len(missed) == 0 || verbose:
		case len(missed) <= 4:
			b.WriteString("; never: " + strings.Join(missed, "; "))
		default:
			b.WriteString("; --verbose lists them")
		}
		b.WriteString("\n")
	}
	if c.Statements != nil {
		fmt.Fprintf(&b, "covered %s\n", c.Statements)
	}
	return b.String()
}

// Table aligns rows of cells.
func Table(rows [][]string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(w, Plain(strings.Join(row, "\t"))) // A strings.Builder cannot fail.
	}
	_ = w.Flush()
	return b.String()
}
