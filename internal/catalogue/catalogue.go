// Package catalogue holds the upstream bugs that the suite finds, one entry for each.
// docs/catalogue.md says how to write an entry.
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
	// Name is that of the file, without its extension.
	Name string `json:"-"`
	// Repository is on GitHub.
	Repository string `json:"repository"`
	// Targets are those that can show the page's bugs, unless an entry has a list of its own.
	Targets []string `json:"targets"`
	// Releases are those that the suite has run on.
	Releases []string `json:"releases"`
	Bugs     []Entry  `json:"bugs"`
}

// Entry is one bug.
type Entry struct {
	Name     string         `json:"name"`
	Title    string         `json:"title"`
	Severity check.Severity `json:"severity"`
	Targets  []string       `json:"targets"`
	// In holds the minors that have the bug. One with no FixedIn is taken to be in later minors too.
	In []string `json:"in"`
	// Unrun holds those of In for which that is known from the source alone.
	Unrun []string `json:"unrun"`
	Issue int      `json:"issue"`
	Fix   int      `json:"fix"`
	// FixedIn is a release, or a whole minor, that has the fix.
	FixedIn string `json:"fixedIn"`
	// Traces holds names of files of the corpus, and steps joined by semicolons.
	Traces  []string `json:"traces"`
	Matches []Match  `json:"matches"`
	// Plugin, Cause and Effect explain a bug that has no section of its own in the docs.
	Plugin string `json:"plugin"`
	Cause  string `json:"cause"`
	Effect string `json:"effect"`
}

// Match is a [check.Pattern] as it is written.
type Match struct {
	IDs   string `json:"ids"`
	Where string `json:"where"`
	Needs string `json:"needs"`
	// Replace is a regular expression for the bug's trigger in the text of a trace. With takes its place.
	Replace string `json:"replace"`
	With    string `json:"with"`
}

//go:embed *.yaml
var files embed.FS

// Pages returns the whole catalogue. Do not change it.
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

// For returns the bugs that a kind of target, such as "kube", has at a version. A checkout's version may be just a minor.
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
	return traces
})

// must panics, since the files are embedded and a test reads them all.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
