package build

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform"
	"github.com/queueconform/queueconform/target"
)

// manifest describes one target that conform can build. It is one item of adapters/targets.yaml.
type manifest struct {
	Name string
	// sources is the file system that contains the adapters folder.
	sources fs.FS
	// Project is the name of the code under test in messages, and Module is its Go module. A target without a Module is part of
	// the suite, and takes no version.
	Project, Module string
	// Example is a release to show in messages.
	Example string
	// Minors lists the minor versions that have an adapter, oldest first and with no gap.
	Minors  []minorRange
	Staging *staging

	// MinorHints detect the minor version of a checkout. The first hint that matches is used.
	MinorHints []minorHint

	// Queue is the import path of the queue's package.
	Queue string
	// Measured is a pattern for the packages that --cover measures and that guide the fuzzer. The default is Queue.
	Measured string
	// Callers lists the import path prefixes of the code that calls Queue. Locks in that code are yield points too.
	Callers []string
	// Unmodelled matches FILE:FUNCTION for the functions in Queue that the second figure of --cover leaves out.
	Unmodelled *regexp.Regexp
	// BuildTime tells the user, in words, how long a build may take.
	BuildTime string
}

// minorRange gives the adapter for a range of minor versions, such as v1.34. Adapter is a folder under adapters, with a
// conform_test.go.
type minorRange struct{ From, To, Adapter string }

// staging describes the modules that a project keeps under Folder and also publishes separately, such as k8s.io/api. A published
// module has the project's version with Major as its major version: v1.34.4 becomes v0.34.4.
type staging struct{ Folder, Major string }

// minorHint detects a minor version in File. The first group of Pattern captures versions such as 1.34, and the newest is used.
type minorHint struct {
	File    string
	Pattern *regexp.Regexp
	// Minor, if set, is the version to assume when Pattern matches. It is for projects whose source does not state a version.
	Minor string
}

// manifests returns the manifest of every target. The list is embedded, so an error in it panics.
var manifests = sync.OnceValue(func() (all []*manifest) {
	readEmbedded("adapters/targets.yaml", &all)
	for _, m := range all {
		m.sources, m.Measured = queueconform.Sources, cmp.Or(m.Measured, m.Queue)
	}
	return all
})

// SystemRules returns the rules of every whole system that conform can build. Each adapter's test keeps its rules.json up to date.
func SystemRules() (all []target.RuleInfo) {
	paths, _ := fs.Glob(queueconform.Sources, "adapters/*/rules.json") // The pattern is valid.
	for _, path := range paths {
		var rules []target.RuleInfo
		readEmbedded(path, &rules)
		all = append(all, slices.DeleteFunc(rules, func(rule target.RuleInfo) bool { return slices.Contains(all, rule) })...)
	}
	return all
}

func readEmbedded[T any](path string, into *T) {
	text, err := queueconform.Sources.ReadFile(path)
	if err := errors.Join(err, yaml.UnmarshalStrict(text, into)); err != nil {
		panic(fmt.Errorf("%s: %w", path, err))
	}
}

func (m *manifest) newestMinor() string { return m.Minors[len(m.Minors)-1].To }

// adapter returns the folder of the adapter for a full version, or says why there is no adapter for it.
func (m *manifest) adapter(version string) (string, error) {
	if version != semver.Canonical(version) {
		return "", fmt.Errorf("%s@%s is not a full version; there are adapters for %s", m.Name, version, m.supported())
	}
	minor := semver.MajorMinor(version)
	for _, r := range m.Minors {
		if semver.Compare(r.From, minor) <= 0 && semver.Compare(minor, r.To) <= 0 {
			return r.Adapter, nil
		}
	}
	if m.isNewerThanAdapters(version) {
		return m.Minors[len(m.Minors)-1].Adapter, nil
	}
	return "", fmt.Errorf("%s@%s is not supported; there are adapters for %s", m.Name, version, m.supported())
}

// isNewerThanAdapters reports whether a version is newer than every supported minor version. It then gets the newest adapter.
func (m *manifest) isNewerThanAdapters(version string) bool {
	return semver.Major(version) == semver.Major(m.newestMinor()) && semver.Compare(semver.MajorMinor(version), m.newestMinor()) > 0
}

// warnings returns a warning if the version has no adapter of its own.
func (m *manifest) warnings(version string) []string {
	if !m.isNewerThanAdapters(version) {
		return nil
	}
	return []string{fmt.Sprintf("%s is newer than any %s that this conform knows, so the adapter for %s is used; a finding may be an intended change",
		version, m.Project, m.newestMinor())}
}

func (m *manifest) supported() string {
	oldest, newest := m.Minors[0].From, m.newestMinor()
	if oldest == newest {
		return "any patch of " + oldest
	}
	return fmt.Sprintf("%s.0 to the newest patch of %s", oldest, newest)
}

// forms returns the ways to name the target on the command line.
func (m *manifest) forms() []string {
	if m.Module == "" {
		return []string{m.Name}
	}
	return []string{m.Name + "@VERSION", m.Name + "@PATH"}
}

// Forms returns the ways to name a target other than a package, such as "kube@VERSION".
func Forms() []string {
	var forms []string
	for _, m := range manifests() {
		forms = append(forms, m.forms()...)
	}
	return forms
}

// withMajor returns a version with its major replaced.
func withMajor(version, major string) string {
	return major + strings.TrimPrefix(version, semver.Major(version))
}
