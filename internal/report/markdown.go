package report

import (
	"fmt"
	"strings"
)

// markdown renders a CI job summary: the verdict and bugs of each target, and then the collapsed table of rules.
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
			// A merged report is untrusted input, so every cell is quoted as code.
			cells := []string{bug.StatusLabel(), string(bug.Severity), bug.Title(), bug.UpstreamState(), bug.ID}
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

// fenceFor returns a run of backticks that does not occur in text, so that the text cannot end its code block.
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
	return fence + " " + strings.ReplaceAll(Escape(text), "\n", " ") + " " + fence
}
