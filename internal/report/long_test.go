package report_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

func TestALongTraceIsShownInPartAndSavedWhole(t *testing.T) {
	f := findingOf(report.New, 100_000)
	f.Trace = "add a\n" + strings.Repeat("event node\n", 99_998) + "delete a\n"
	f.Frames = []check.Frame{{Omitted: 99_999, Steps: []string{"delete a"}, Broke: []string{f.ID}}}
	reports, dir := []report.Report{shard(0, 1, f)}, t.TempDir()
	save(t, dir, reports)
	shown := map[string]string{"text": reports[0].Text(true), "timeline": report.Timeline(f.Frames)}
	for _, name := range []string{"report.html", "junit.xml", "summary.md"} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		shown[name] = string(data)
	}
	for name, text := range shown {
		if len(text) > 10_000 || !strings.Contains(text, "steps left out") || !strings.Contains(text, "delete a") {
			t.Errorf("%s has %d bytes, and starts:\n%.2000s", name, len(text), text)
		}
	}
	if !strings.Contains(shown["report.html"], "... 99999 steps left out") {
		t.Error("the page's timeline does not show the gap")
	}
	if saved, err := trace.ReadFile(reports[0].Findings[0].File); err != nil || saved.Len() != f.Steps {
		t.Errorf("the file has %d steps: %v", saved.Len(), err)
	}
}

func TestATimelineCanBeParsedAsATrace(t *testing.T) {
	want, err := trace.Parse("t", []byte("add a hold\nadd b\npop\nadvance 1.5s\nfail b fit\nand event node\ndelete a\ndelete b\nevent quota"))
	if err != nil {
		t.Fatal(err)
	}
	d, err := run.New(t, impl.Target())
	if err != nil {
		t.Fatal(err)
	}
	result, err := d.Run(t, want, run.Options{Detail: true})
	if err != nil {
		t.Fatal(err)
	}
	timeline := report.Timeline(result.Frames)
	if got, err := trace.Parse("t", []byte(timeline)); err != nil || got.String() != want.String() {
		t.Errorf("%s\nreads as\n%s%v", timeline, got, err)
	}
}
