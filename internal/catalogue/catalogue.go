// Package catalogue lists the upstream bugs that the suite finds. docs/catalogue.md says how to add a bug.
package catalogue

import (
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/trace"
)

// Page is one file of the catalogue: the bugs of one project, or of one part of it.
type Page struct {
	// Name is the file's name without its extension.
	Name string `json:"-"`
	// Repository is the project's GitHub repository, as OWNER/NAME.
	Repository string `json:"repository"`
	// Targets lists the targets, such as "kube", that can show these bugs. An entry's own Targets override it.
	Targets []string `json:"targets"`
	// Releases lists the releases on which the suite has been run.
	Releases []string `json:"releases"`
	Bugs     []Entry  `json:"bugs"`
}

// Entry describes one upstream bug.
type Entry struct {
	Name     string         `json:"name"`
	Title    string         `json:"title"`
	Severity check.Severity `json:"severity"`
	Targets  []string       `json:"targets"`
	// In lists the minor versions that have the bug. If FixedIn is empty, all later minor versions are assumed to have it too.
	In []string `json:"in"`
	// Unrun lists the minor versions of In where the bug was found by reading the source, and not by running the suite.
	Unrun []string `json:"unrun"`
	// NotIn lists the releases of those minor versions that do not have the bug yet.
	NotIn []string `json:"notIn"`
	Issue int      `json:"issue"`
	Fix   int      `json:"fix"`
	// FixedIn is the first release, or minor version, that has the fix.
	FixedIn string `json:"fixedIn"`
	// Traces show the bug. Each is the name of a corpus file, or steps joined by semicolons.
	Traces  []string `json:"traces"`
	Matches []Match  `json:"matches"`
	// Cause and Effect explain a bug that has no section of its own in the docs. Part is its heading there, such as a plugin's name.
	Part   string `json:"part"`
	Cause  string `json:"cause"`
	Effect string `json:"effect"`
}

// Match is the YAML form of a [check.Pattern].
type Match struct {
	IDs   string `json:"ids"`
	Where string `json:"where"`
	Needs string `json:"needs"`
	// Replace is a regular expression for the trace text that triggers the bug. Replacing it by With must make the violation disappear.
	Replace string `json:"replace"`
	With    string `json:"with"`
}

//go:embed *.yaml
var files embed.FS

// Pages returns the whole catalogue. Callers must not modify the result.
var Pages = sync.OnceValue(func() (pages []Page) {
	for _, file := range must(files.ReadDir(".")) {
		page := Page{Name: strings.TrimSuffix(file.Name(), ".yaml")}
		if err := yaml.UnmarshalStrict(must(files.ReadFile(file.Name())), &page); err != nil {
			panic(fmt.Errorf("%s: %w", file.Name(), err))
		}
		pages = append(pages, page)
	}
	return pages
})

// For returns the bugs that a target, such as "kube", has at a version. For a checkout, the version may be just a minor version.
func For(target, version string) (bugs []check.Bug) {
	for _, page := range Pages() {
		for _, e := range page.Bugs {
			if slices.Contains(page.TargetsOf(e), target) && e.Affects(version) {
				bugs = append(bugs, page.bug(e))
			}
		}
	}
	return bugs
}

// TargetsOf returns the targets that can show a bug.
func (p Page) TargetsOf(e Entry) []string {
	if len(e.Targets) > 0 {
		return e.Targets
	}
	return p.Targets
}

// Affects reports whether a version has the bug.
func (e Entry) Affects(version string) bool {
	minor := semver.MajorMinor(version)
	if slices.Contains(e.NotIn, version) {
		return false
	}
	if e.FixedIn == "" {
		return slices.Contains(e.In, minor) || semver.Compare(minor, e.In[len(e.In)-1]) > 0
	}
	return slices.Contains(e.In, minor) && semver.Compare(version, e.FixedIn) < 0
}

func (p Page) bug(e Entry) check.Bug {
	bug := check.Bug{
		Name: e.Name, Severity: e.Severity,
		Upstream: check.Upstream{Title: e.Title, Repository: p.Repository, Issue: e.Issue, Fix: e.Fix, FixedIn: e.FixedIn},
	}
	for _, text := range e.Traces {
		t, inCorpus := stored()[text]
		if !inCorpus {
			t = must(trace.Parse(e.Name, []byte(strings.ReplaceAll(text, ";", "\n"))))
		}
		bug.Traces = append(bug.Traces, t)
	}
	for _, m := range e.Matches {
		pattern := check.Pattern{IDs: strings.Fields(m.IDs), Where: m.Where, Needs: strings.Fields(m.Needs)}
		if m.Replace != "" {
			pattern.Trigger = &check.Trigger{Replace: regexp.MustCompile("(?m)" + m.Replace), With: m.With}
		}
		bug.Patterns = append(bug.Patterns, pattern)
	}
	return bug
}

var stored = sync.OnceValue(func() map[string]trace.Trace {
	traces := maps.Collect(corpus.All())
	maps.Insert(traces, corpus.Plugins())
	maps.Insert(traces, corpus.Kueue())
	return traces
})

// must panics on an error. That is safe here, because the files are embedded and a test reads them all.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
