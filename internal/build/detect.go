package build

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// version detects the project's version, or minor version, in a checkout without using git. It returns "" if it cannot tell.
func (c checkout) version(ctx context.Context, g goTool) (string, error) {
	m := c.target
	if c.path == m.Module {
		return m.minorIn(c.dir), nil
	}
	required := c.required(m.Module)
	source := module.Version{Path: m.Module, Version: required}
	if r, ok := c.replaced(m.Module); ok {
		source = r.to
	}
	// Do not trust a pseudo-version, whose last tag may be years old in a fork, or a fork's own version numbers.
	_, unsupported := m.adapter(source.Version)
	if m.isProjectVersion(source.Version) && !module.IsPseudoVersion(source.Version) && (unsupported == nil && !m.isNewerThanAdapters(source.Version) || source.Path == m.Module) {
		return source.Version, nil
	}
	minor, err := c.minorOf(ctx, g, source)
	if minor == "" && err == nil && source.Version != "" && m.isProjectVersion(required) {
		return required, nil
	}
	return minor, err
}

// minorOf reads the minor version from the project's source, which it downloads only if the checkout has no copy.
func (c checkout) minorOf(ctx context.Context, g goTool, source module.Version) (string, error) {
	if _, ok := c.vendor.modules[c.target.Module]; ok {
		return c.target.minorIn(c.vendor.folder(c.target.Module)), nil
	}
	if source.Version == "" {
		return c.target.minorIn(source.Path), nil
	}
	dir, _, err := g.download(ctx, source)
	if err != nil {
		return "", err
	}
	return c.target.minorIn(dir), nil
}

// isProjectVersion reports whether a version follows the project's numbering. A fork's tag or the placeholder v0.0.0 may not.
func (m *manifest) isProjectVersion(version string) bool {
	return semver.Major(version) == semver.Major(m.Example) && semver.MajorMinor(version) != "v0.0"
}

// minorIn returns the minor version of the project's source in a folder, or "".
func (m *manifest) minorIn(dir string) string {
	for _, hint := range m.MinorHints {
		text, _ := os.ReadFile(filepath.Join(dir, hint.File)) // If the file is missing, the next hint is tried.
		if hint.Minor != "" && hint.Pattern.Match(text) {
			return hint.Minor
		}
		var minors []string
		for _, match := range hint.Pattern.FindAllSubmatch(text, -1) {
			minors = append(minors, withV(string(match[1])))
		}
		if len(minors) > 0 {
			return slices.MaxFunc(minors, semver.Compare)
		}
	}
	return ""
}
