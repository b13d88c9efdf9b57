package report

import (
	"slices"
)

// matrix returns a table with a column for each target, and rows for the rules, the steps left out, and the verdict.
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

// omissions returns a row for each type of step that any run left out with --without.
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

// cell returns a rule's status for the matrix. A rule that only known findings break is shown as "known".
func (r *Report) cell(name string) string {
	i := slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.Rule == name })
	switch {
	case i < 0:
		return string(Skipped)
	case r.Rules[i].Status == Broken && !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == name && (f.Status == New || f.Status == Undecided) }):
		return string(Known)
	case r.Rules[i].RarelyChecked:
		return "rarely checked"
	default:
		return string(r.Rules[i].Status)
	}
}

// Matrix renders a text table with the status of every rule on every target.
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
