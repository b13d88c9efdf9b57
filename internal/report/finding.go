package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
)

// Status says whether a finding was expected.
type Status string

// The statuses of a finding.
const (
	New   Status = "new"
	Known Status = "known"
	Fixed Status = "fixed"
	// Undecided means that the run cannot tell whether the finding is a new bug. It makes the run inconclusive.
	Undecided Status = "undecided"
	// BaseOnly means that the base has the finding and the target does not.
	BaseOnly Status = "base-only"
)

// KnownBy says why a finding counts as known.
type KnownBy string

// A finding is known through props.Known, a stored trace, --known-upstream or --base.
const (
	ByID        KnownBy = "id"
	ByFile      KnownBy = "file"
	ByCatalogue KnownBy = "catalogue"
	ByBase      KnownBy = "base"
)

// Finding is one trace on which the target breaks a rule. One bug may have several.
type Finding struct {
	ID       string         `json:"id"`
	Rule     string         `json:"rule"`
	Status   Status         `json:"status"`
	KnownBy  KnownBy        `json:"knownBy,omitempty"`
	Severity check.Severity `json:"severity"`
	// Bug is the name of the catalogue's bug that the finding matches, and Upstream describes that bug.
	Bug      string          `json:"bug,omitempty"`
	Upstream *check.Upstream `json:"upstream,omitempty"`
	Sentence string          `json:"sentence"`
	Message  string          `json:"message"`
	// Where is the function in which the target crashed, hung or leaked a goroutine.
	Where   string `json:"where,omitempty"`
	Details string `json:"details,omitempty"`
	// Plugin is the plugin that missed the wake-up, in a finding of plugin/wake.
	Plugin string `json:"plugin,omitempty"`
	// Evidence maps file names to contents that reproduce the bug without the suite. EvidenceDir is where the files were saved.
	Evidence    map[string]string `json:"evidence,omitempty"`
	EvidenceDir string            `json:"evidenceDir,omitempty"`
	// Reproduces says in words how often the trace fails. It is empty if the trace fails deterministically.
	Reproduces string        `json:"reproduces,omitempty"`
	Rate       *Rate         `json:"rate,omitempty"`
	Steps      int           `json:"steps"`
	Trace      string        `json:"trace"`
	File       string        `json:"file"`
	Frames     []check.Frame `json:"frames,omitempty"`
	// InDrain is true if the violation happened during or after the drain.
	InDrain bool `json:"inDrain,omitempty"`
	// Flags are the run's flags that can change whether the trace fails.
	Flags []string `json:"flags,omitempty"`
	// Variant numbers the findings that share an id: 0 for the first, and then 2, 3 and so on.
	Variant int `json:"variant,omitempty"`
	// Key identifies a finding across shards, among the findings with its id, so that a merge can drop duplicates.
	Key  string `json:"way,omitempty"`
	Note string `json:"note,omitempty"`
	// Needs and Trait appear only in reports of earlier releases. They are kept so that a merge loses nothing.
	Needs json.RawMessage `json:"needs,omitempty"`
	Trait string          `json:"trait,omitempty"`
	// Serial identifies the finding within one run, while its trace is being shrunk. Zero means not set.
	Serial int `json:"-"`
}

// Rate says how many runs of a trace failed.
type Rate struct {
	Failures int `json:"failures"`
	Runs     int `json:"runs"`
}

// Concurrent reports whether the finding needs concurrent steps.
func (f Finding) Concurrent() bool {
	return strings.HasPrefix(f.ID, "race/") || strings.Contains(f.Trace, "\nand ") || strings.Contains(f.Trace, "\nturn ")
}

// identity returns a string that is equal for the same finding in different shards.
func (f Finding) identity() string {
	switch {
	case f.Key != "":
		return strings.Join([]string{f.ID, f.Where, f.Key, strconv.FormatBool(f.Status == BaseOnly)}, "\n")
	case f.Bug != "" || f.KnownBy != "" || f.Status == BaseOnly || f.Status == Undecided:
		return strings.Join([]string{f.ID, f.Where, f.Bug, string(f.Status), string(f.KnownBy)}, "\n")
	default:
		return f.ID + "\n" + strconv.Itoa(f.Variant)
	}
}

// SortFindings sorts findings by id and number of steps, and sets their Variant.
func SortFindings(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), a.Steps-b.Steps, cmp.Compare(a.Key, b.Key))
	})
	for i := range findings {
		if findings[i].Variant = 0; i > 0 && findings[i-1].ID == findings[i].ID {
			findings[i].Variant = max(findings[i-1].Variant+1, 2)
		}
	}
}
