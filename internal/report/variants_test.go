package report_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/report"
)

func TestMergeKeepsTheFaultsOfAnIDApart(t *testing.T) {
	found := func(way string, steps int, needs ...string) report.Finding {
		f := findingOf(report.New, steps)
		f.Way, f.Needs = way, &marks.Needs{Pattern: marks.Pattern{Marks: needs}, Traces: 100}
		return f
	}
	entry := findingOf(report.Known, 9)
	merged, err := report.Merge([]report.Report{
		shard(0, 2, entry, found("by delete", 3, "add", "delete", "pop")),
		shard(1, 2, entry, found("by event", 4, "event"), found("by delete", 2, "delete", "fail", "pop")),
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range merged[0].Findings {
		line := fmt.Sprintf("%s %s, %d steps", f.Status, f.Name(), f.Steps)
		if f.Needs != nil {
			line += fmt.Sprint(", ", f.Needs.Marks)
		}
		got = append(got, line)
	}
	if diff := cmp.Diff([]string{"known r:x, 9 steps", "new r:x #2, 2 steps, [delete pop]", "new r:x #3, 4 steps, [event]"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestARuleLeftNearlyUncheckedIsNamed(t *testing.T) {
	const want = "nearly unchecked, while findings cut 12000 of 13100 traces short: liveness/drain (360 checks)\n"
	for endedEarly, starved := range map[int]bool{12_000: true, 100: false} {
		r := report.Report{Traces: 13_100, EndedEarly: endedEarly, Rules: []report.Rule{{Rule: "liveness/drain", Checks: 360}, {Rule: "order/pop", Checks: 9000}}}
		r.Judge()
		if text := r.Text(false); strings.Contains(text, want) != starved || strings.Contains(report.Matrix([]report.Report{r}), "starved") != starved {
			t.Error(text)
		}
	}
}
