package queueconform_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/trace"
)

var update = flag.Bool("update", false, "rewrite the parts of the docs that come from the code")

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// checkGenerated compares the generated part of a page with want or, with -update, rewrites that part.
func checkGenerated(t *testing.T, path, want string) {
	t.Helper()
	const begin, end = "<!-- from the code -->\n", "<!-- end -->"
	before, rest, _ := strings.Cut(read(t, path), begin)
	got, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s has no part between %q and %q", path, begin, end)
	}
	if *update {
		if err := os.WriteFile(path, []byte(before+begin+want+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s is out of date; run go test . -update\n%s", path, diff)
	}
}

func TestTheRulesPageListsTheRules(t *testing.T) {
	table := "| Rule | Says | Symptoms |\n| --- | --- | --- |\n"
	for _, rule := range check.All(build.SystemRules()...) {
		table += fmt.Sprintf("| `%s` | %s | %s |\n", rule.Name, rule.Sentence, strings.Join(rule.Symptoms, ", "))
	}
	checkGenerated(t, "docs/rules.md", table)
}

func TestTheQueueTutorialShowsTheExample(t *testing.T) {
	checkGenerated(t, "docs/check-a-queue.md", "```go\n"+read(t, "examples/keys/internal/queue/conform_test.go")+"```\n")
}

func TestThePluginTutorialShowsTheExample(t *testing.T) {
	checkGenerated(t, "docs/check-a-plugin.md", "```go\n"+read(t, "examples/quota/conformance/conform_test.go")+"```\n")
}

func TestTheTracesPageHasEveryStep(t *testing.T) {
	page := read(t, "docs/traces.md")
	for _, op := range trace.Ops() {
		if !strings.Contains(page, "`"+op.String()) {
			t.Errorf("docs/traces.md does not describe the step %s", op)
		}
	}
}

func TestEveryLinkHasItsFileAndHeading(t *testing.T) {
	var pages []string
	for _, pattern := range []string{"*.md", "docs/*.md", "findings/*.md"} {
		matches, _ := filepath.Glob(pattern) // The patterns are valid.
		pages = append(pages, matches...)
	}
	for _, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#]*)#?([^):]*)\)`).FindAllStringSubmatch(read(t, page), -1) {
			path := page
			if link[1] != "" {
				path = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !slices.Contains(anchors(read(t, path)), link[2]) {
				t.Errorf("%s: %s has no heading %s", page, path, link[2])
			}
		}
	}
}

// anchors returns the anchor that GitHub gives each heading of a page.
func anchors(page string) (all []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(strings.ToLower(page), -1) {
		all = append(all, strings.ReplaceAll(regexp.MustCompile(`[^\w -]`).ReplaceAllString(heading[1], ""), " ", "-"))
	}
	return all
}
