package build

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/mod/semver"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform"
	"github.com/queueconform/queueconform/target"
)

// manifest is all that conform knows of a target. It is one item of adapters/targets.yaml.
type manifest struct {
	Name string
	// sources holds the folder adapters.
	sources fs.FS
	// Project names the code under test in messages, and Module holds it.
	// A target with no module is part of the suite, and takes no version.
	Project, Module string
	// Example is a release to show in messages.
	Example string
	// Minors are those that have an adapter, oldest first and with no gap.
	Minors  []minorRange
	Staging *staging

	// TakesPath allows NAME@PATH.
	TakesPath bool
	// MinorHints tell the minor of a checkout. The first that matches counts.
	MinorHints []minorHint

	// Queue is the import path of the package that --cover measures and that guides the fuzzer.
	Queue string
	// Callers holds the import paths at and below which the callers of Queue lie. Their locks are yield points too.
	Callers []string
	// Unmodelled matches, as FILE:FUNCTION, the functions of Queue that --cover counts apart.
	Unmodelled *regexp.Regexp
	// BuildTime says how long a build may take.
	BuildTime string
}

// minorRange names the adapter for some minors, such as v1.34. Adapter is a folder under adapters that has a conform_test.go.
type minorRange struct{ From, To, Adapter string }

// staging describes modules that a project keeps under Folder and also publishes on their own.
// Such a twin has the project's version, but for its Major.
type staging struct{ Folder, Major string }

// minorHint finds minors, such as 1.34, in the first group of Pattern. The newest in File counts.
type minorHint struct {
	File    string
	Pattern *regexp.Regexp
	// Minor is for a project whose source states no version: it is one whose adapter suits a File that matches.
	Minor string
}

// manifests returns every target, by name. They are part of the program, so a mistake in them is a bug.
var manifests = sync.OnceValue(func() (all []*manifest) {
	readEmbedded("adapters/targets.yaml", &all)
	for _, m := range all {
		m.sources = queueconform.Sources
	}
	return all
})

// SystemRules returns the rules of the whole systems that conform can build. Each adapter's test keeps its list current.
func SystemRules() (all []target.RuleInfo) {
	paths, _ := fs.Glob(queueconform.Sources, "adapters/*/rules.json") // The pattern is valid.
	for _, path := range paths {
		var rules []target.RuleInfo
		readEmbedded(path, &rules)
		all = append(all, rules...)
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
		return "", fmt.Errorf("%s@%s is no full version; give one from %s", m.Name, version, m.supported())
	}
	minor := semver.MajorMinor(version)
	for _, r := range m.Minors {
		if semver.Compare(r.From, minor) <= 0 && semver.Compare(minor, r.To) <= 0 {
			return r.Adapter, nil
		}
	}
	if m.outgrows(version) {
		return m.Minors[len(m.Minors)-1].Adapter, nil
	}
	return "", fmt.Errorf("%s@%s is not supported; there are adapters for %s", m.Name, version, m.supported())
}

// outgrows reports whether a version is of a later minor than any that has an adapter. The newest is then tried.
func (m *manifest) outgrows(version string) bool {
	return semver.Major(version) == semver.Major(m.newestMinor()) && semver.Compare(semver.MajorMinor(version), m.newestMinor()) > 0
}

// cautions returns what a user should know of the adapter that a version gets.
func (m *manifest) cautions(version string) []string {
	if !m.outgrows(version) {
		return nil
	}
	return []string{fmt.Sprintf("%s is newer than any %s that this conform knows, so it gets the adapter of %s; a finding may be a change that was meant",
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
	switch {
	case m.Module == "":
		return []string{m.Name}
	case m.TakesPath:
		return []string{m.Name + "@VERSION", m.Name + "@PATH"}
	default:
		return []string{m.Name + "@VERSION"}
	}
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
