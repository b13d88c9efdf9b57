package report

import (
	"fmt"
	"slices"
	"strings"
)

// matrix returns a header, a row for each rule and each step left out, with a cell for each target, and the verdicts.
func matrix(reports []Report) [][]string {
	rows := [][]string{{"rule"}}
	verdicts := []string{"verdict"}
	for _, r := range reports {
		rows[0] = append(rows[0], r.Target)
		verdicts = append(verdicts, string(r.Verdict))
		for _, rule := range r.Rules {
			if !slices.ContainsFunc(rows, func(row []string) bool { return row[0] == rule.Rule }) {
				rows = append(rows, []string{rule.Rule})
			}
		}
	}
	for i := 1; i < len(rows); i++ {
		for _, r := range reports {
			rows[i] = append(rows[i], r.cell(rows[i][0]))
		}
	}
	return slices.Concat(rows, omissions(reports), [][]string{verdicts})
}

// omissions returns a row for each step that a run left out.
func omissions(reports []Report) (rows [][]string) {
	var steps []string
	for _, r := range reports {
		steps = append(steps, r.Without...)
	}
	slices.Sort(steps)
	for _, step := range slices.Compact(steps) {
		row := []string{stepRow(step)}
		for _, r := range reports {
			cell := "allowed"
			if slices.Contains(r.Without, step) {
				cell = string(Skipped)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return rows
}

// cell is a rule's status, "known" if it has only known findings, or "starved".
func (r *Report) cell(name string) string {
	i := slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.Rule == name })
	switch {
	case i < 0:
		return string(Skipped)
	case r.Rules[i].Status == Broken && !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == name && f.Status == New }):
		return string(Known)
	case r.Rules[i].Starved:
		return "starved"
	default:
		return string(r.Rules[i].Status)
	}
}

// Matrix returns the table of rules by target.
func Matrix(reports []Report) string {
	rows := matrix(reports)
	for _, row := range rows {
		for i, cell := range row {
			if cell == string(Fail) {
				row[i] = "FAIL"
			}
		}
	}
	return Table(rows)
}

// markdown is the matrix and the findings, for the summary of a CI job.
func markdown(reports []Report) []byte {
	var b strings.Builder
	// Fenced text is never taken for markup. The fence is longer than any in the text.
	fenced := func(text string) {
		fence := "```"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		fmt.Fprintf(&b, "%s\n%s%s\n\n", fence, text, fence)
	}
	b.WriteString("## Queue conformance\n\n")
	fenced(Matrix(reports))
	for _, r := range reports {
		fenced(r.Text(false))
	}
	return []byte(b.String())
}
