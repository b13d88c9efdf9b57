package report_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/report"
)

// A report may come from anywhere, so the names in it choose no folder.
func TestEvidenceReplacesItsOwnFolderAndNoOther(t *testing.T) {
	dir := t.TempDir()
	for _, evidence := range []map[string]string{{"1.create.yaml": "old"}, {"reproduce.sh": "new", "../../2.create.yaml": "new"}} {
		r := report.Report{Findings: []report.Finding{{ID: "plugin/wake:A.B", Trace: "do node n1\n", Evidence: evidence}}}
		if err := r.SaveTraces(dir); err != nil {
			t.Fatal(err)
		}
	}
	top, _ := fs.Glob(os.DirFS(dir), "*")
	inside, _ := fs.Glob(os.DirFS(dir), "*/*")
	const folder = "plugin_wake_A.B.evidence"
	want := []string{folder, "plugin_wake_A.B.trace", folder + "/2.create.yaml", folder + "/reproduce.sh"}
	if diff := cmp.Diff(want, append(top, inside...)); diff != "" {
		t.Error(diff)
	}
}
