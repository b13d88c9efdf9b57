package build

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/internal/spelling"
)

// Kind is a kind of target. All but Package are also the name of a folder under adapters.
type Kind string

// The kinds.
const (
	Impl      Kind = "impl"
	Kube      Kind = "kube"
	Scheduler Kind = "scheduler"
	Kueue     Kind = "kueue"
	Package   Kind = "package"
)

// The minors that have adapters.
const (
	oldestKube, newestKube = 34, 37
	kueueMinor             = 17
)

// Spec is a target as the command line names it.
type Spec struct {
	Name string
	Kind Kind
	// Version is that of a release. Path is the folder of a checkout or a package.
	Version, Path string
	// Test is the test that a package's name selects, if it does.
	Test string
}

var (
	versionLike = regexp.MustCompile(`^v?\d+(\.\d+)*(-[\w.]+)?$`)
	release     = regexp.MustCompile(`^v(\d+)\.(\d+)\.\d+(-[\w.]+)?$`)
	testSuffix  = regexp.MustCompile(`:((Test|Fuzz)[^:]*)$`)
)

// Parse reads the name of a target.
func Parse(name string) (Spec, error) {
	kind, at, _ := strings.Cut(name, "@")
	spec := Spec{Name: name, Kind: Kind(kind)}
	switch {
	case name == string(Impl):
		return spec, nil
	case spec.Kind != Kube && spec.Kind != Scheduler && spec.Kind != Kueue:
		return parsePackage(name)
	case at == "":
		return spec, fmt.Errorf("the target %s needs a version, as in kube@v1.37.2 or kueue@v0.17.8", kind)
	case versionLike.MatchString(at):
		spec.Version = "v" + strings.TrimPrefix(at, "v")
		spec.Name = kind + "@" + spec.Version
		_, err := minorOf(spec.Kind, spec.Version)
		return spec, err
	case spec.Kind == Kueue:
		return spec, fmt.Errorf("%s: kueue takes a version, as in kueue@v0.17.8; for a checkout, see conform init", name)
	}
	if rest, ok := strings.CutPrefix(at, "~/"); ok {
		// A shell expands ~ only at the start of a word.
		home, _ := os.UserHomeDir()
		at = home + "/" + rest
	}
	if spec.Path = at; !isDir(at) {
		return spec, fmt.Errorf("%s: %q is neither a version such as v1.37.2 nor a folder", name, at)
	}
	return spec, nil
}

func parsePackage(name string) (Spec, error) {
	spec := Spec{Name: name, Kind: Package, Path: name}
	if match := testSuffix.FindStringSubmatch(name); match != nil {
		spec.Path, spec.Test = strings.TrimSuffix(name, match[0]), match[1]
	}
	switch {
	case isDir(spec.Path):
		return spec, nil
	case strings.ContainsAny(name, `/\`):
		return spec, fmt.Errorf("the target %s is no folder; give the folder of one Go package", spec.Path)
	}
	_, at, _ := strings.Cut(name, "@")
	if at == "" {
		at = "VERSION"
	}
	return spec, spelling.Unknown("target", name, []string{"impl", "kube@" + at, "scheduler@" + at, "kueue@" + at})
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// minorOf returns the minor of a release that has an adapter.
func minorOf(kind Kind, version string) (int, error) {
	major, oldest, newest := "1", oldestKube, newestKube
	supported := fmt.Sprintf("v1.%d.0 to the newest patch of v1.%d", oldest, newest)
	if kind == Kueue {
		major, oldest, newest = "0", kueueMinor, kueueMinor
		supported = fmt.Sprintf("any patch of v0.%d", kueueMinor)
	}
	match := release.FindStringSubmatch(version)
	if match == nil {
		return 0, fmt.Errorf("%s@%s is no full version; give one from %s", kind, version, supported)
	}
	minor, err := strconv.Atoi(match[2])
	if err != nil || match[1] != major || minor < oldest || minor > newest {
		return 0, fmt.Errorf("%s@%s is not supported; there are adapters for %s", kind, version, supported)
	}
	return minor, nil
}
