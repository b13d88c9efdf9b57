package report

import (
	"fmt"
	"strings"
)

// markdown is the summary of a CI job: the verdict and the bugs of each target, and the rest folded away.
func markdown(reports []Report) []byte {
	var b strings.Builder
	b.WriteString("## Queue conformance\n\n")
	for _, r := range reports {
		fmt.Fprintf(&b, "### %s\n\n", code(r.Headline()))
		bugs := r.Bugs()
		if len(bugs) > 0 {
			b.WriteString("| Status | Severity | Bug | Upstream | Finding |\n| --- | --- | --- | --- | --- |\n")
		}
		for _, bug := range bugs {
			// A report that is merged may come from anywhere, so every cell is shown as code.
			cells := []string{bug.Standing(), string(bug.Severity), bug.Title(), bug.UpstreamState(), bug.ID}
			for i := range cells {
				cells[i] = strings.ReplaceAll(code(cells[i]), "|", `\|`)
			}
			if link := bug.UpstreamLink(); shellSafe.MatchString(link) {
				cells[3] = "[" + cells[3] + "](" + link + ")"
			}
			fmt.Fprintf(&b, "| %s |\n", strings.Join(cells, " | "))
		}
		b.WriteString("\n")
		for _, bug := range bugs {
			if bug.needsAttention() {
				b.WriteString(fenced(r.Describe(bug, false)))
			}
		}
		b.WriteString(fenced(r.Summary(false)))
	}
	b.WriteString("<details><summary>Rules by target</summary>\n\n" + fenced(Matrix(reports)) + "</details>\n")
	return []byte(b.String())
}

// fenceFor returns a row of backticks that is longer than any in a text, which is then never taken for markup.
func fenceFor(text, fence string) string {
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence
}

func fenced(text string) string {
	fence := fenceFor(text, "```")
	return fence + "\n" + text + fence + "\n\n"
}

func code(text string) string {
	if text == "" {
		return ""
	}
	fence := fenceFor(text, "`")
	return fence + " " + strings.ReplaceAll(Plain(text), "\n", " ") + " " + fence
}
