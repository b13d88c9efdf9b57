package queueconform_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/semver"

	"github.com/queueconform/queueconform/internal/catalogue"
)

// pageOf maps each file of the catalogue to the page that explains its bugs.
var pageOf = map[string]string{
	"kubernetes": "findings/kubernetes.md", "plugins": "findings/plugins.md", "kueue": "findings/kueue.md", "controller-runtime": "findings/keys.md",
	"kueue-scheduler": "findings/kueue-scheduler.md",
}

func TestTheFindingsPagesListTheCatalogue(t *testing.T) {
	for _, page := range catalogue.Pages() {
		generate := bugTable
		if page.Bugs[0].Cause != "" {
			generate = sections
		}
		checkGenerated(t, pageOf[page.Name], generate(page))
	}
}

// bugTable links each bug to the heading with its title, so the link test fails if a bug has no explanation.
func bugTable(page catalogue.Page) string {
	table := "| Bug | Severity | Findings | In | Upstream |\n| --- | --- | --- | --- | --- |\n"
	for _, e := range page.Bugs {
		var ids []string
		for _, m := range e.Matches {
			for id := range strings.FieldsSeq(m.IDs) {
				ids = append(ids, "`"+id+"`")
			}
			if m.IDs == "" {
				ids = append(ids, "any")
			}
		}
		slices.Sort(ids)
		table += fmt.Sprintf("| [%s](#%s) | %s | %s | %s | %s |\n", e.Title, anchors("# " + e.Title)[0], e.Severity, strings.Join(slices.Compact(ids), ", "), minors(e), upstream(page, e))
	}
	return table
}

// sections writes the whole explanation of each bug, under the heading of its part.
func sections(page catalogue.Page) (text string) {
	part, folder := "", strings.TrimSuffix(page.Name, "-scheduler")
	for _, e := range page.Bugs {
		if e.Part != part {
			part = e.Part
			text += "\n## " + part + "\n"
		}
		var links []string
		for _, name := range e.Traces {
			links = append(links, fmt.Sprintf("[%s](../corpus/%s/%s)", strings.TrimSuffix(strings.TrimPrefix(name, part+"."), ".trace"), folder, name))
		}
		text += fmt.Sprintf("\n### %s\n\nSeverity %s. In %s; %s.\n\n**Cause.** %s\n\n**In a cluster.** %s\n\n**Traces.** %s\n",
			e.Title, e.Severity, minors(e), upstream(page, e), e.Cause, e.Effect, strings.Join(links, ", "))
	}
	return text
}

func minors(e catalogue.Entry) string {
	var list []string
	for _, minor := range e.In {
		if slices.Contains(e.Unrun, minor) {
			minor += "†"
		}
		list = append(list, strings.TrimPrefix(minor, "v"))
	}
	for _, release := range e.NotIn {
		list = append(list, "but not "+release)
	}
	return strings.Join(list, ", ")
}

func upstream(page catalogue.Page, e catalogue.Entry) string {
	var parts []string
	if e.Issue != 0 {
		parts = append(parts, fmt.Sprintf("[#%d](https://github.com/%s/issues/%[1]d)", e.Issue, page.Repository))
	}
	fixed := "fixed"
	if semver.IsValid(e.FixedIn) {
		fixed += " in " + e.FixedIn
	}
	switch {
	case e.Fix != 0:
		fixed += fmt.Sprintf(" by [#%d](https://github.com/%s/pull/%[1]d)", e.Fix, page.Repository)
	case e.FixedIn == "":
		fixed = "not fixed"
	}
	return strings.Join(append(parts, fixed), "; ")
}
