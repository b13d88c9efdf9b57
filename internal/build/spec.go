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
	// Version is set for a release. Path is set for a checkout or a package.
	Version, Path string
	// Test is the test named in PACKAGE:TestName, or "".
	Test string

	// target is nil for a user's package.
	target *manifest
}

var (
	versionLike = regexp.MustCompile(`^v?\d+(\.\d+)*(-[\w.]+)?$`)
	testSuffix  = regexp.MustCompile(`:((Test|Fuzz)[^:/]*(/.*)?)$`)
)

// Parse parses the name of a target, such as kube@v1.37.2 or ./queue:TestConform.
func Parse(name string) (Spec, error) {
	project, at, _ := strings.Cut(name, "@")
	i := slices.IndexFunc(manifests(), func(m *manifest) bool { return m.Name == name || m.Name == project && m.Module != "" })
	if i < 0 {
		return parsePackage(name)
	}
	m := manifests()[i]
	spec := Spec{Name: name, target: m}
	switch {
	case m.Module == "":
		return spec, nil
	case at == "":
		return spec, fmt.Errorf("the target %s needs a version, as in %[1]s@%s", project, m.Example)
	case versionLike.MatchString(at):
		spec.Version = withV(at)
		spec.Name = project + "@" + spec.Version
		_, err := m.adapter(spec.Version)
		return spec, err
	}
	spec.Path = expandHome(at)
	if !isDir(spec.Path) {
		return spec, fmt.Errorf("%s: %q is neither a version such as %s nor a folder", name, spec.Path, m.Example)
	}
	return spec, nil
}

func withV(version string) string { return "v" + strings.TrimPrefix(version, "v") }

// expandHome expands a leading "~/", which a shell leaves alone in the middle of a word such as kube@~/src.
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
		return spec, fmt.Errorf("the target %s is not a folder; give the folder of one Go package", spec.Path)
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
