package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
)

// Bug is the findings that a reader sees as one: those that match one entry of
// the catalogue, or else those with one id and, for a crash, one function.
type Bug struct {
	// Finding is the best example, and Others are the rest.
	Finding
	Others []Finding
}

var (
	statusOrder   = []Status{New, Undecided, Fixed, Known, BaseOnly}
	severityOrder = []check.Severity{check.High, check.Medium, check.Low}
)

// Bugs groups the findings, with those that need attention first, and among those the worst first.
func (r *Report) Bugs() (bugs []Bug) {
	findings := slices.Clone(r.Findings)
	slices.SortStableFunc(findings, func(a, b Finding) int {
		// One bug can crash on one trace and only miscount on another, which would be a poor example.
		return cmp.Or(slices.Index(statusOrder, a.Status)-slices.Index(statusOrder, b.Status),
			slices.Index(severityOrder, a.Severity)-slices.Index(severityOrder, b.Severity),
			harm(a)-harm(b), a.Steps-b.Steps)
	})
	for _, f := range findings {
		if i := slices.IndexFunc(bugs, func(b Bug) bool { return sameBug(b.Finding, f) }); i >= 0 {
			bugs[i].Others = append(bugs[i].Others, f)
		} else {
			bugs = append(bugs, Bug{Finding: f})
		}
	}
	return bugs
}

func harm(f Finding) int { return slices.Index(severityOrder, check.SeverityOf(f.ID)) }

func sameBug(a, b Finding) bool {
	switch {
	case a.Status != b.Status || a.Status == Fixed: // Each fixed entry is a file to delete.
		return false
	case a.Bug != "" || b.Bug != "":
		return a.Bug == b.Bug
	default:
		return a.ID == b.ID && a.Where == b.Where
	}
}

// Title is the catalogue's, or else says what went wrong.
func (f Finding) Title() string {
	const longest = 60
	if f.Upstream != nil {
		return f.Upstream.Title
	}
	title, _, _ := strings.Cut(f.Message, "\n")
	if f.Where != "" {
		_, got, _ := strings.Cut(title, ", got ")
		title = "in " + f.Where + ": " + got
	}
	if runes := []rune(title); len(runes) > longest {
		return string(runes[:longest-3]) + "..."
	}
	return strings.ReplaceAll(title, "\t", " ")
}

// Standing says in a few words whether the finding was expected.
func (f Finding) Standing() string {
	switch {
	case f.KnownBy == ByBase:
		return "base too"
	case f.Status == BaseOnly:
		return "base only"
	default:
		return string(f.Status)
	}
}

// UpstreamState says what upstream knows of the bug. It is empty for a finding that the catalogue does not match.
func (f Finding) UpstreamState() string {
	u := f.Upstream
	if u == nil {
		return ""
	}
	state := "not fixed"
	if u.FixedIn != "" {
		state = "fixed in " + u.FixedIn
	} else if u.Fix != 0 {
		state = "fixed, not released"
	}
	if number := cmp.Or(u.Issue, u.Fix); number != 0 {
		return fmt.Sprintf("#%d, %s", number, state)
	}
	return state
}

// UpstreamLink leads to the issue, or else to the fix. It is empty if there is neither.
func (f Finding) UpstreamLink() string {
	switch u := f.Upstream; {
	case u == nil || u.Issue+u.Fix == 0:
		return ""
	case u.Issue != 0:
		return fmt.Sprintf("https://github.com/%s/issues/%d", u.Repository, u.Issue)
	default:
		return fmt.Sprintf("https://github.com/%s/pull/%d", u.Repository, u.Fix)
	}
}

// bugRows returns a header, and a row for each bug.
func bugRows(bugs []Bug) [][]string {
	rows := [][]string{{"Status", "Severity", "Bug", "Upstream", "Finding"}}
	for _, b := range bugs {
		rows = append(rows, []string{b.Standing(), string(b.Severity), b.Title(), b.UpstreamState(), b.ID})
	}
	if !slices.ContainsFunc(bugs, func(b Bug) bool { return b.Upstream != nil }) {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 3, 4)
		}
	}
	return rows
}
