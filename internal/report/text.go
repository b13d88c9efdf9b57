package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/queueconform/queueconform/trace"
)

// Escape escapes control characters, so that text from a target cannot send escape sequences to the terminal.
func Escape(text string) string {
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

// Plural returns a count with its noun, as in "1 step" or "2 steps".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// needsAttention reports whether a bug is shown in full by default.
func (b Bug) needsAttention() bool { return b.Status != Known && b.Status != BaseOnly }

// Describe formats a bug's best finding as a bug report. With verbose it adds the bug's other findings.
func (r *Report) Describe(bug Bug, verbose bool) string {
	heading := fmt.Sprintf("%s %s (%s)\n", strings.ToUpper(bug.StatusLabel()), bug.ID, Plural(bug.Steps, "step"))
	if bug.Status == Fixed {
		return Escape(heading + indent(bug.Message+": "+bug.File))
	}
	text := heading
	if bug.Upstream != nil {
		text += indent(strings.TrimSpace(fmt.Sprintf("%s (%s) %s", bug.Title(), bug.UpstreamState(), bug.UpstreamLink())))
	}
	text += indent("Rule: " + bug.Sentence + "\n" + r.body(bug.Finding))
	if !verbose && len(bug.Others) > 0 {
		return Escape(text + indent(bug.OthersNote()+"; --verbose shows every trace"))
	}
	for _, other := range bug.Others {
		text += "\n" + indent(fmt.Sprintf("Also %s (%s)\n%s", other.ID, Plural(other.Steps, "step"), r.body(other)))
	}
	return Escape(text)
}

// OthersNote says how many other findings the bug has. Unless the catalogue matched them, they may have different causes.
func (b Bug) OthersNote() string {
	if b.Bug != "" {
		return Plural(len(b.Others), "other trace") + " of this bug"
	}
	return Plural(len(b.Others), "other trace") + " with this id (the cause may differ)"
}

func (r *Report) body(f Finding) string {
	lines := []string{"", annotatedTrace(f), "", f.Message}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+text)
		}
	}
	add("in ", f.Where)
	if !f.detailsRepeatMessage() {
		add("", strings.TrimSpace(f.Details))
	}
	add("\n", f.Interleaving())
	add("note: ", f.Note)
	add("reproduces: ", f.Reproduces)
	if f.File != "" {
		add("replay: ", r.ReplayCommand(f))
	}
	if strings.HasSuffix(f.File, unacceptedSuffix) {
		add("to accept it as known, ", "remove "+unacceptedSuffix+" from the file name")
	}
	add("to reproduce with kubectl: ", f.EvidenceDir)
	return strings.Join(lines, "\n")
}

var defaultSettings = "set " + trace.DefaultSettings().String()

// annotatedTrace formats a finding's trace without its default header lines, and points at the step that broke the rule.
func annotatedTrace(f Finding) string {
	var lines []string
	for line := range strings.SplitSeq(abridged(f.Trace), "\n") {
		if line != "" && line != "trace 1" && line != defaultSettings && !strings.HasPrefix(line, "finding ") {
			lines = append(lines, "  "+line)
		}
	}
	if f.InDrain {
		lines = append(lines, drainOf(f)...)
	}
	if len(lines) > 0 && f.BreaksAtAStep() {
		last := len(lines) - 1
		for last > 0 && strings.HasPrefix(lines[last], "  turn ") {
			last--
		}
		lines[last] += "    <- breaks here"
	}
	return strings.Join(lines, "\n")
}

// BreaksAtAStep reports whether one step can be blamed. It is false for rules checked after Close, and for a crash at an unknown step.
func (f Finding) BreaksAtAStep() bool {
	return !slices.Contains([]string{"crash/leak", "liveness/close", "race/data", "object/unchanged"}, f.Rule) && f.ID != "crash/panic:in-background"
}

// drainOf returns the lines of the drain, up to the step that broke the rule.
func drainOf(f Finding) (lines []string) {
	if !f.BreaksAtAStep() {
		return nil
	}
	lines = []string{"  # the final drain, in which the suite wakes and pops every pod"}
	for _, frame := range f.Frames {
		if frame.Drain {
			lines = append(lines, "  "+strings.Join(frame.Steps, " ")+" (drain)")
		}
	}
	return lines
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

// gap returns the line shown in place of omitted steps. It is invalid trace syntax, so that a pasted partial trace is rejected.
func gap(steps int) string { return "... " + Plural(steps, "step") + " left out" }

var shellSafe = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ReplayCommand returns the command that replays a saved finding.
func (r *Report) ReplayCommand(f Finding) string {
	words := slices.Concat([]string{"conform", "replay", r.Target, f.File}, r.ReplayFlags)
	if f.Concurrent() {
		words = append(words, "--race")
	}
	return ShellCommand(words)
}

// ShellCommand joins words into a command line, and quotes the words that a shell would change.
func ShellCommand(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		if !shellSafe.MatchString(word) {
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

// Text formats the report: a table of bugs, the best trace of each bug that needs attention, and a summary. Verbose shows every trace.
func (r *Report) Text(verbose bool) string {
	var b strings.Builder
	bugs := r.Bugs()
	if len(bugs) > 0 {
		b.WriteString(Table(bugRows(bugs)) + "\n")
	}
	for _, bug := range bugs {
		if verbose || bug.needsAttention() {
			b.WriteString(r.Describe(bug, verbose) + "\n")
		}
	}
	return b.String() + r.Summary(verbose)
}

// Table aligns rows of cells.
func Table(rows [][]string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(w, Escape(strings.Join(row, "\t"))) // A strings.Builder cannot fail.
	}
	_ = w.Flush()
	return b.String()
}

// detailsRepeatMessage reports whether the details are a single "want, got" line about the pod or gauge that the message describes.
func (f Finding) detailsRepeatMessage() bool {
	name, _, isComparison := strings.Cut(f.Details, ": want ")
	aboutThePod := isComparison && !strings.Contains(f.Details, "\n") && strings.HasPrefix(f.Message, "pod "+name+": want ")
	return aboutThePod || strings.HasSuffix(f.Message, f.Details)
}
