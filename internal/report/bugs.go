package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
)

// Bug is a group of findings that the report shows as one bug. They match the same bug of the catalogue or, if they match none,
// have the same id and crash in the same function.
type Bug struct {
	// Finding is the best example of the bug. Others holds its remaining findings.
	Finding
	Others []Finding
}

var (
	statusOrder   = []Status{New, Undecided, Fixed, Known, BaseOnly}
	severityOrder = []check.Severity{check.High, check.Medium, check.Low}
)

// Bugs groups the findings by bug. New bugs come first, and bugs with the same status are sorted by severity.
func (r *Report) Bugs() (bugs []Bug) {
	findings := slices.Clone(r.Findings)
	slices.SortStableFunc(findings, func(a, b Finding) int {
		// The same bug can crash on one trace and only miscount on another. The more harmful finding is the better example.
		return cmp.Or(slices.Index(statusOrder, a.Status)-slices.Index(statusOrder, b.Status),
			slices.Index(severityOrder, a.Severity)-slices.Index(severityOrder, b.Severity),
			severityRank(a)-severityRank(b), a.Steps-b.Steps)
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

func severityRank(f Finding) int { return slices.Index(severityOrder, check.SeverityOf(f.ID)) }

func sameBug(a, b Finding) bool {
	switch {
	case a.Status != b.Status || a.Status == Fixed: // Each fixed finding gets its own row, since each has a file to delete.
		return false
	case a.Bug != "" || b.Bug != "":
		return a.Bug == b.Bug
	default:
		return a.ID == b.ID && a.Where == b.Where
	}
}

// Title returns the bug's title from the catalogue, or else the start of the finding's message.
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

// StatusLabel returns the finding's status as the tables show it, such as "new" or "base too".
func (f Finding) StatusLabel() string {
	switch {
	case f.KnownBy == ByBase:
		return "base too"
	case f.Status == BaseOnly:
		return "base only"
	default:
		return string(f.Status)
	}
}

// UpstreamState returns the bug's upstream issue and whether it is fixed, or "" if the finding is not in the catalogue.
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

// UpstreamLink returns the URL of the bug's upstream issue, or else of its fix. It returns "" if there is neither.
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
		rows = append(rows, []string{b.StatusLabel(), string(b.Severity), b.Title(), b.UpstreamState(), b.ID})
	}
	if !slices.ContainsFunc(bugs, func(b Bug) bool { return b.Upstream != nil }) {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 3, 4)
		}
	}
	return rows
}
