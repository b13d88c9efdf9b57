package report

import (
	"slices"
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

// cell is a rule's status, "known" if it has only known findings, or "rarely checked".
func (r *Report) cell(name string) string {
	i := slices.IndexFunc(r.Rules, func(rule Rule) bool { return rule.Rule == name })
	switch {
	case i < 0:
		return string(Skipped)
	case r.Rules[i].Status == Broken && !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == name && (f.Status == New || f.Status == Undecided) }):
		return string(Known)
	case r.Rules[i].Starved:
		return "rarely checked"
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
