//go:build real

package test_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/semver"

	"github.com/queueconform/queueconform/internal/catalogue"
	"github.com/queueconform/queueconform/internal/report"
)

// Each release has the bugs that the catalogue lists for it, and a short search finds no other.
func TestRealTheCatalogueIsCurrent(t *testing.T) {
	for _, page := range catalogue.Pages() {
		for _, project := range page.Targets {
			for _, version := range page.Releases {
				target := project + "@" + version
				t.Run(target, func(t *testing.T) {
					useToolchainFor(t, target)
					wantListedBugs(t, project, version)
					wantPass(t, conformAllRules(t, "run --all-features --seed 1 --traces 1000 --known-upstream", target))
				})
			}
		}
	}
}

// wantListedBugs replays the sequential traces of a release's bugs. TestRealRaces searches for the concurrent bugs.
func wantListedBugs(t *testing.T, project, version string) {
	dir := t.TempDir()
	var want []string
	// A bug of the queue must show on the queue's targets. Whether plugins show it too depends on the release's feature gates.
	var entries []catalogue.Entry
	for _, page := range catalogue.Pages() {
		if slices.Contains(page.Targets, project) {
			entries = append(entries, page.Bugs...)
		}
	}
	for _, bug := range catalogue.For(project, version) {
		at := slices.IndexFunc(entries, func(e catalogue.Entry) bool { return e.Name == bug.Name })
		if at < 0 {
			continue
		}
		for i, tr := range bug.Traces {
			// A bug that several targets share has traces for each, and only the target plugins takes nothing but custom steps.
			forPlugins := len(tr.Steps[0].Words) > 0 && !strings.HasPrefix(project, "kueue")
			if tr.Concurrent() || forPlugins != (project == "plugins") || slices.Contains(entries[at].Unrun, semver.MajorMinor(version)) {
				continue
			}
			want = append(want, bug.Name)
			if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(bug.Name, i, ".trace")), []byte(tr.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	r := conformAllRules(t, "replay", project+"@"+version, dir)
	for _, name := range slices.Compact(want) {
		if !slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Bug == name }) {
			t.Errorf("no trace shows %s", name)
		}
	}
}

func TestRealNoBugIsPrintedTwice(t *testing.T) {
	t.Run(v134, func(t *testing.T) {
		r := conformAllRules(t, "run --seed 1 --traces 3000", v134)
		text, bugs := r.Text(false), r.Bugs()
		if len(bugs) != 7 || bugs[0].Bug != "gated-pod-never-flushed" || strings.Count(text, "\n") >= 150 || !strings.Contains(text, "goes negative (#133464") {
			t.Error(text)
		}
	})
	t.Run(scheduler, func(t *testing.T) {
		r := conformAllRules(t, "run --seed 1 --traces 2500", scheduler)
		if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Bug == "" }) {
			t.Error(r.Text(false))
		}
	})
}
