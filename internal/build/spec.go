package build

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/usertext"
)

// Spec is a target as the command line names it.
type Spec struct {
	Name string
	// Version is that of a release. Path is the folder of a checkout or a package.
	Version, Path string
	// Test is the test that a package's name selects, if it does.
	Test string

	// target is nil for a package.
	target *manifest
}

var (
	versionLike = regexp.MustCompile(`^v?\d+(\.\d+)*(-[\w.]+)?$`)
	testSuffix  = regexp.MustCompile(`:((Test|Fuzz)[^:/]*(/.*)?)$`)
)

// Parse reads the name of a target.
func Parse(name string) (Spec, error) {
	kind, at, _ := strings.Cut(name, "@")
	i := slices.IndexFunc(manifests(), func(m *manifest) bool { return m.Name == name || m.Name == kind && m.Module != "" })
	if i < 0 {
		return parsePackage(name)
	}
	m := manifests()[i]
	spec := Spec{Name: name, target: m}
	switch {
	case m.Module == "":
		return spec, nil
	case at == "":
		return spec, fmt.Errorf("the target %s needs a version, as in %[1]s@%s", kind, m.Example)
	case versionLike.MatchString(at):
		spec.Version = withV(at)
		spec.Name = kind + "@" + spec.Version
		_, err := m.adapter(spec.Version)
		return spec, err
	case !m.TakesPath:
		return spec, fmt.Errorf("%s: %s takes a version, as in %[2]s@%s; for a checkout, see conform init", name, kind, m.Example)
	}
	spec.Path = expandHome(at)
	if !isDir(spec.Path) {
		return spec, fmt.Errorf("%s: %q is neither a version such as %s nor a folder", name, spec.Path, m.Example)
	}
	return spec, nil
}

func withV(version string) string { return "v" + strings.TrimPrefix(version, "v") }

// expandHome does what a shell does only at the start of a word.
func expandHome(path string) string {
	rest, ok := strings.CutPrefix(path, "~/")
	if !ok {
		return path
	}
	home, _ := os.UserHomeDir()
	return home + "/" + rest
}

func parsePackage(name string) (Spec, error) {
	spec := Spec{Name: name, Path: name}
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
	var names []string
	for _, m := range manifests() {
		names = append(names, strings.Replace(m.forms()[0], "VERSION", cmp.Or(at, "VERSION"), 1))
	}
	return spec, usertext.Unknown("target", name, names)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
