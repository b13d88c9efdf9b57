package report_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/report"
)

func traced(steps string) []report.Finding {
	return []report.Finding{{ID: "r:x", Status: report.New, Serial: 1, Trace: steps + "\n"}}
}

// wantFiles checks the first line of each file in a folder.
func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, path))
		got[path], _, _ = strings.Cut(string(text), "\n")
		return err
	})
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(err, diff)
	}
}

func mustSave(t *testing.T, folder *report.Folder, findings []report.Finding) {
	t.Helper()
	if err := folder.Save(findings); err != nil {
		t.Fatal(err)
	}
}

func TestARunReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := t.TempDir()
	mustSave(t, report.NewFolder(dir, "first", nil), traced("add a"))
	second := report.NewFolder(dir, "second", nil)
	mustSave(t, second, traced("add long"))
	mustSave(t, second, traced("add b"))
	both := map[string]string{"r_x.trace": "add a", "r_x.2.trace": "add b"}
	wantFiles(t, dir, both)

	// A second run that shrinks to the same trace leaves neither a duplicate nor its unshrunk trace.
	again := report.NewFolder(dir, "second", nil)
	mustSave(t, again, traced("add long"))
	findings := traced("add b")
	mustSave(t, again, findings)
	if filepath.Base(findings[0].File) != "r_x.2.trace" {
		t.Errorf("it is saved as %s", findings[0].File)
	}
	mustSave(t, again, nil)
	wantFiles(t, dir, both)

	// When a finding is dropped, its file is deleted.
	mustSave(t, second, nil)
	wantFiles(t, dir, map[string]string{"r_x.trace": "add a"})
}

func TestAFindingSavedInAKnownFolderGetsTheSuffixNew(t *testing.T) {
	known, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(known, link); err != nil {
		t.Skip(err)
	}
	findings := append(traced("add a"), report.Finding{ID: "r:y", Status: report.Known, Trace: "pop\n"})
	mustSave(t, report.NewFolder(filepath.Join(link, "target"), "target", nil), traced("add b"))
	mustSave(t, report.NewFolder(filepath.Join(link, "target"), "target", []string{"", known}), findings)
	wantFiles(t, known, map[string]string{"target/r_x.trace": "add b", "target/r_x.2.trace.new": "add a"})
}

// A report is untrusted input, so a file name in it must not lead out of the evidence folder.
func TestEvidenceReplacesItsOwnFolderAndNoOther(t *testing.T) {
	dir := t.TempDir()
	folder := report.NewFolder(dir, "t", nil)
	for steps, evidence := range []map[string]string{{"1.create.yaml": "old"}, {"reproduce.sh": "new", "../../2.create.yaml": "new"}} {
		findings := traced("pop" + strings.Repeat("\npop", steps))
		findings[0].Evidence = evidence
		mustSave(t, folder, findings)
	}
	wantFiles(t, dir, map[string]string{"r_x.trace": "pop", "r_x.evidence/2.create.yaml": "new", "r_x.evidence/reproduce.sh": "new"})
}

func TestRemarksAreReadBackFromAFile(t *testing.T) {
	want := report.Remarks{Where: "Queue.Add", Rate: &report.Rate{Failures: 3, Runs: 20}, Flags: []string{"--invariants"}}
	text := "add a\n# #! where words of the target\n#! needs pop\n" + want.String()
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r"), strings.ReplaceAll(text, " ", " \t")} {
		got, err := report.ParseRemarks(saved)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
	if _, err := report.ParseRemarks("#! fails 3 of 0\n"); err == nil {
		t.Error("a rate of no runs is accepted")
	}
}
