package build

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/semver"
	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform"
)

const manifestFile = "target.yaml"

// manifest is all that conform knows of a target. It is read from adapters/NAME/target.yaml.
type manifest struct {
	// name is that of the folder. It is also a build tag of the adapter's files.
	name string
	// sources holds the folder adapters.
	sources fs.FS

	// BuildsOn names the folders whose files this one uses too. It takes from their manifests
	// each field that it leaves out, from the last that has it. A folder with no manifest is no target.
	BuildsOn []string
	// Files matches the adapter's files in each folder. The default is *_test.go.
	Files string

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
	// MinorMarks tell the minor of a checkout. The first that matches counts.
	MinorMarks []minorMark

	// Queue is the import path of the package that --cover measures and that guides the fuzzer.
	Queue string
	// Callers holds the import paths at and below which the callers of Queue lie. Their locks are yield points too.
	Callers []string
	// Unmodelled matches, as FILE:FUNCTION, the functions of Queue that --cover counts apart.
	Unmodelled *regexp.Regexp
	// Yours names the file in which a user declares what to check. If it is there already, init keeps it.
	Yours string
	// BuildTime says how long a build may take, and Advice what to edit after init.
	BuildTime, Advice string
}

// minorRange gives the build tags that choose the adapter's files for some minors, such as v1.34.
type minorRange struct {
	From, To string
	Tags     []string
}

// staging describes modules that a project keeps under Folder and also publishes on their own.
// Such a twin has the project's version, but for its Major.
type staging struct{ Folder, Major string }

// minorMark finds minors, such as 1.34, in the first group of Pattern. The newest in File counts.
type minorMark struct {
	File    string
	Pattern *regexp.Regexp
	// Minor is for a project whose source states no version: it is one whose adapter suits a File that matches.
	Minor string
}

// manifests returns every target, by name. They are part of the program, so a bad one is a bug.
var manifests = sync.OnceValue(func() []*manifest {
	all, err := readManifests(queueconform.Sources)
	if err != nil {
		panic(err)
	}
	return all
})

func readManifests(sources fs.FS) ([]*manifest, error) {
	paths, err := fs.Glob(sources, path.Join("adapters", "*", manifestFile))
	if err != nil {
		return nil, err
	}
	var all []*manifest
	for _, file := range paths {
		m, err := readManifest(sources, path.Base(path.Dir(file)))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, m)
	}
	return all, nil
}

func readManifest(sources fs.FS, name string) (*manifest, error) {
	m := &manifest{name: name, sources: sources}
	if err := overlayManifests(sources, []string{name}, m); err != nil {
		return nil, err
	}
	if err := overlayManifests(sources, m.folders(), m); err != nil {
		return nil, err
	}
	m.Files = cmp.Or(m.Files, "*_test.go")
	return m, nil
}

// overlayManifests fills m from some folders' manifests. A later one's field replaces an earlier one's whole.
func overlayManifests(sources fs.FS, folders []string, m *manifest) error {
	fields := map[string]json.RawMessage{}
	for _, folder := range folders {
		text, err := fs.ReadFile(sources, path.Join("adapters", folder, manifestFile))
		if _, missing := fs.Stat(sources, path.Join("adapters", folder)); errors.Is(err, fs.ErrNotExist) && missing == nil {
			continue
		}
		if err != nil {
			return err
		}
		var own map[string]json.RawMessage
		if err := yaml.UnmarshalStrict(text, &own); err != nil {
			return err
		}
		maps.Copy(fields, own)
	}
	merged, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	return yaml.UnmarshalStrict(merged, m)
}

// folders returns the folders under adapters that hold the target's files.
func (m *manifest) folders() []string { return append(slices.Clone(m.BuildsOn), m.name) }

func (m *manifest) newestMinor() string { return m.Minors[len(m.Minors)-1].To }

// tags returns the build tags for a full version, or says why there is no adapter for it.
func (m *manifest) tags(version string) ([]string, error) {
	if version != semver.Canonical(version) {
		return nil, fmt.Errorf("%s@%s is no full version; give one from %s", m.name, version, m.supported())
	}
	minor := semver.MajorMinor(version)
	for _, r := range m.Minors {
		if semver.Compare(r.From, minor) <= 0 && semver.Compare(minor, r.To) <= 0 {
			return r.Tags, nil
		}
	}
	if m.outgrows(version) {
		return m.Minors[len(m.Minors)-1].Tags, nil
	}
	return nil, fmt.Errorf("%s@%s is not supported; there are adapters for %s", m.name, version, m.supported())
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
		return []string{m.name}
	case m.TakesPath:
		return []string{m.name + "@VERSION", m.name + "@PATH"}
	default:
		return []string{m.name + "@VERSION"}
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
