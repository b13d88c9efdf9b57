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
	// Undecided is for a failure that may or may not be a new bug. It makes the run inconclusive.
	Undecided Status = "undecided"
	// BaseOnly is for a failure of the base that the target lacks.
	BaseOnly Status = "base-only"
)

// KnownBy says what made a finding known.
type KnownBy string

// The things that can accept a finding.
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
	// Bug names the entry of the catalogue that the finding matches, and Upstream describes it.
	Bug      string          `json:"bug,omitempty"`
	Upstream *check.Upstream `json:"upstream,omitempty"`
	Sentence string          `json:"sentence"`
	Message  string          `json:"message"`
	// Where is the function in which the target crashed, hung or leaked a goroutine.
	Where   string `json:"where,omitempty"`
	Details string `json:"details,omitempty"`
	// Plugin is the one that a finding of plugin/wake blames.
	Plugin string `json:"plugin,omitempty"`
	// Evidence holds files that show the bug without the suite, by their names. EvidenceDir is where they were saved.
	Evidence    map[string]string `json:"evidence,omitempty"`
	EvidenceDir string            `json:"evidenceDir,omitempty"`
	// Reproduces says in words how often the trace fails, unless it is sequential and always does.
	Reproduces string        `json:"reproduces,omitempty"`
	Rate       *Rate         `json:"rate,omitempty"`
	Steps      int           `json:"steps"`
	Trace      string        `json:"trace"`
	File       string        `json:"file"`
	Frames     []check.Frame `json:"frames,omitempty"`
	// InDrain says that the failure came in the final drain or after it.
	InDrain bool `json:"inDrain,omitempty"`
	// Flags are those of the run that can change whether the trace fails.
	Flags []string `json:"flags,omitempty"`
	// Variant numbers the findings of one id from 2. The first has 0.
	Variant int `json:"variant,omitempty"`
	// Key tells the findings of one id apart in the same way in every shard, so that a merge can drop duplicates.
	Key  string `json:"way,omitempty"`
	Note string `json:"note,omitempty"`
	// Needs and Trait are only in stored reports of earlier releases, which a merge passes on whole.
	Needs json.RawMessage `json:"needs,omitempty"`
	Trait string          `json:"trait,omitempty"`
	// Serial identifies the finding within one run, while its trace gets shorter. Zero is none.
	Serial int `json:"-"`
}

// Rate says in how many of some runs a trace failed.
type Rate struct {
	Failures int `json:"failures"`
	Runs     int `json:"runs"`
}

// Concurrent reports whether the finding needs steps that run at once.
func (f Finding) Concurrent() bool {
	return strings.HasPrefix(f.ID, "race/") || strings.Contains(f.Trace, "\nand ") || strings.Contains(f.Trace, "\nturn ")
}

// identity is what the same finding has in every shard.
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

// Arrange sorts findings by id and length, and numbers those of one id.
func Arrange(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), a.Steps-b.Steps, cmp.Compare(a.Key, b.Key))
	})
	for i := range findings {
		if findings[i].Variant = 0; i > 0 && findings[i-1].ID == findings[i].ID {
			findings[i].Variant = max(findings[i-1].Variant+1, 2)
		}
	}
}
