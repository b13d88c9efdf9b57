package test_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/report"
)

// This test calls package report directly, because no command prints every field: merge drops the statement coverage.
func TestReadingAStoredReportLosesNoField(t *testing.T) {
	for _, path := range append(glob(t, "testdata/reports/*.json"), glob(t, "testdata/shards/*/report.json")...) {
		reports, err := report.Read(path)
		if err != nil {
			t.Error(err)
			continue
		}
		written, err := report.JSON(reports)
		if err != nil {
			t.Fatal(err)
		}
		checkContains(t, path, string(written))
	}
}

func TestStoredShardsMergeIntoTheStoredReport(t *testing.T) {
	out := t.TempDir()
	merged := conform.exits(t, 1, "merge", "testdata/shards", "--out", out, "--json")
	checkContains(t, "testdata/reports/merged.json", strings.ReplaceAll(merged, out, "out"))
	for _, name := range []string{"report.json", "junit.xml", "report.html", "summary.md"} {
		if read(t, filepath.Join(out, name)) == "" {
			t.Errorf("%s is empty", name)
		}
	}
	for _, path := range glob(t, "testdata/known/*/*.trace") {
		saved := strings.Replace(path, "testdata/known", out, 1)
		if !strings.HasPrefix(read(t, saved), "trace 1\nfinding ") {
			t.Errorf("%s holds no finding", saved)
		}
	}
}

func TestANewReportHasEveryFieldOfAStoredReport(t *testing.T) {
	today := leaves(t, conform.with("FAULTS=delete,activate").exits(t, 1,
		"run", userPackage, "--seed", "1", "--traces", "200", "--out", t.TempDir(), "--json"))
	has := map[string]bool{}
	for _, leaf := range today {
		has[leaf.field] = true
	}
	for _, leaf := range leaves(t, read(t, "testdata/reports/merged.json")) {
		if !has[leaf.field] {
			t.Errorf("it lacks %s", leaf.field)
			has[leaf.field] = true
		}
	}
}

// checkContains checks that a report has every value of a stored report. It may have more fields.
func checkContains(t *testing.T, stored, got string) {
	t.Helper()
	want, have := leaves(t, read(t, stored)), leaves(t, got)
	for _, path := range slices.Sorted(maps.Keys(want)) {
		if want[path] != have[path] {
			t.Errorf("%s: %s was %q, and is %q", stored, path, want[path].value, have[path].value)
			return
		}
	}
}

// leaf is a value in a JSON document, or the length of a list.
type leaf struct {
	// field is the value's path without list indices, followed by its type.
	field, value string
}

// leaves returns every leaf of a JSON document by its path, such as .findings[0].id.
func leaves(t *testing.T, document string) map[string]leaf {
	t.Helper()
	var root any
	if err := json.Unmarshal([]byte(document), &root); err != nil {
		t.Fatalf("%v\n%s", err, document)
	}
	all := map[string]leaf{}
	var walk func(path, field string, node any)
	walk = func(path, field string, node any) {
		switch node := node.(type) {
		case nil:
			// A null has no values to compare.
		case map[string]any:
			for key, child := range node {
				walk(path+"."+key, field+"."+key, child)
			}
		case []any:
			all[path] = leaf{field + " (list)", fmt.Sprint(len(node), " long")}
			for i, child := range node {
				walk(fmt.Sprintf("%s[%d]", path, i), field+"[]", child)
			}
		default:
			all[path] = leaf{fmt.Sprintf("%s (%T)", field, node), fmt.Sprint(node)}
		}
	}
	walk("", "", root)
	return all
}
