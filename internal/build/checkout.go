package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// checkout is the root of a target's project, or of a module that requires it. It is only read.
type checkout struct {
	goMod
	dir    string
	target *manifest
}

// checkoutHost takes over the requirements and replacements of a checkout.
func checkoutHost(ctx context.Context, g goTool, spec Spec, givenVersion string) (host, error) {
	c, err := openCheckout(spec)
	if err != nil {
		return host{}, err
	}
	version := withV(givenVersion)
	if givenVersion == "" {
		version = c.version()
	}
	if version == "" {
		return host{}, fmt.Errorf("cannot tell which %s %s holds; say so with --kube-version %s",
			c.target.Project, spec.Path, strings.TrimPrefix(c.target.newestMinor(), "v"))
	}
	h := host{goMod: c.goMod, version: version}
	isMinor := version == semver.MajorMinor(version)
	if isMinor {
		h.version += ".0"
	}
	if h.tags, err = c.target.tags(h.version); err != nil {
		return host{}, fmt.Errorf("%s: %w; if that version is wrong, give --kube-version", spec.Path, err)
	}
	// The patch matters only if twins stand in for staging folders.
	if i := slices.IndexFunc(c.replace, c.lacks); i >= 0 && isMinor {
		newest, err := g.run(ctx, "list", "-m", "-f", "{{.Version}}", c.target.Staging.twin(c.replace[i], version).to.String())
		if err != nil {
			return host{}, advise(err, "the checkout lacks its staging folders, so go must reach GOPROXY for the published modules")
		}
		h.version = withMajor(newest, semver.Major(version))
	}
	h.replace = c.replacements(h.version)
	if c.path == c.target.Module {
		h.takeFrom(c.dir, module.Version{Path: c.path, Version: h.version})
	}
	return h, nil
}

func openCheckout(spec Spec) (checkout, error) {
	m := spec.target
	dir, err := filepath.Abs(spec.Path)
	if err != nil {
		return checkout{}, err
	}
	mod, err := readGoMod(filepath.Join(dir, "go.mod"))
	switch {
	case os.IsNotExist(err):
		err = fmt.Errorf("%s has no go.mod; give the root of a %s checkout, or of a module that requires %s", spec.Path, m.Project, m.Module)
	case err == nil && mod.path != m.Module && mod.required(m.Module) == "":
		err = fmt.Errorf("%s is not %s and does not require it", spec.Path, m.Module)
	}
	return checkout{mod, dir, m}, err
}

// version returns the project's version or minor, with no help from git, or "" if it cannot tell.
func (c checkout) version() string {
	if c.path == c.target.Module {
		return c.target.minorIn(c.dir)
	}
	r, isReplaced := c.replaced(c.target.Module)
	switch required := c.required(c.target.Module); {
	case isReplaced && r.isFolder():
		return c.target.minorIn(c.absolute(r.to.Path))
	case isReplaced && c.target.numbers(r.to.Version):
		return r.to.Version
	case c.target.numbers(required):
		return required
	default:
		return ""
	}
}

// numbers reports whether a version is in the project's own numbering, as a placeholder or a fork's may not be.
func (m *manifest) numbers(version string) bool {
	return semver.Major(version) == semver.Major(m.Example) && semver.MajorMinor(version) != "v0.0"
}

// minorIn returns the minor of the project's source in a folder, or "".
func (m *manifest) minorIn(dir string) string {
	for _, mark := range m.MinorMarks {
		text, _ := os.ReadFile(filepath.Join(dir, mark.File)) // A copy may lack any one of the files.
		var minors []string
		for _, match := range mark.Pattern.FindAllSubmatch(text, -1) {
			minors = append(minors, withV(string(match[1])))
		}
		if len(minors) > 0 {
			return slices.MaxFunc(minors, semver.Compare)
		}
	}
	return ""
}

// replacements returns the checkout's replace lines as they must read from another folder.
func (c checkout) replacements(version string) []replacement {
	lines := slices.Clone(c.replace)
	for i, r := range lines {
		if c.lacks(r) {
			lines[i] = c.target.Staging.twin(r, version)
		} else if r.isFolder() {
			lines[i].to.Path = c.absolute(r.to.Path)
		}
	}
	return lines
}

// lacks reports whether a replacement is a staging folder that is not there, as in a copy from the module cache.
func (c checkout) lacks(r replacement) bool {
	_, err := os.Stat(filepath.Join(c.dir, r.to.Path, "go.mod"))
	return c.target.Staging.holds(r) && err != nil
}

func (c checkout) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}
