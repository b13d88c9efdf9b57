package build

import (
	"cmp"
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
	dir string
	// workspace is the folder of the go.work that uses it, if one does.
	workspace string
	vendor    vendor
	flags     goFlags
	target    *manifest
	warnings  []string
}

// checkoutHost takes over all that decides what go builds in a checkout.
func checkoutHost(ctx context.Context, g goTool, spec Spec, givenVersion string) (host, error) {
	c, err := openCheckout(ctx, spec)
	if err != nil {
		return host{}, err
	}
	version := withV(givenVersion)
	if givenVersion == "" {
		if version, err = c.version(ctx, g); err != nil {
			return host{}, err
		}
	}
	if version == "" {
		return host{}, fmt.Errorf("cannot tell which %s %s holds; say so with --kube-version %s",
			c.target.Project, spec.Path, strings.TrimPrefix(c.target.newestMinor(), "v"))
	}
	h := host{goMod: c.goMod, version: version, vendor: c.vendor, flags: c.flags, warnings: append(c.warnings, c.target.cautions(version)...)}
	if h.overlay, err = readOverlay(c.dir, c.flags.value("overlay")); err != nil {
		return host{}, err
	}
	isMinor := version == semver.MajorMinor(version)
	if isMinor {
		h.version += ".0"
	}
	if h.adapter, err = c.target.adapter(h.version); err != nil {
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

func openCheckout(ctx context.Context, spec Spec) (checkout, error) {
	m := spec.target
	dir, err := filepath.Abs(spec.Path)
	if err != nil {
		return checkout{}, err
	}
	flags, err := readGoFlags(ctx, localGo(os.TempDir()))
	if err != nil {
		return checkout{}, err
	}
	modFile := cmp.Or(flags.value("modfile"), "go.mod")
	mod, err := readModuleAs(dir, modFile)
	switch {
	case os.IsNotExist(err):
		return checkout{}, fmt.Errorf("%s has no %s; give the root of a %s checkout, or of a module that requires %s", spec.Path, modFile, m.Project, m.Module)
	case err != nil:
		return checkout{}, err
	case mod.path != m.Module && mod.required(m.Module) == "":
		return checkout{}, fmt.Errorf("%s is not %s and does not require it", spec.Path, m.Module)
	}
	c := checkout{goMod: mod, dir: dir, flags: flags, target: m}
	if err := c.joinWorkspace(ctx); err != nil {
		return checkout{}, err
	}
	c.keepGodebug()
	err = c.chooseVendor()
	return c, err
}

// replacements returns the checkout's replace lines, with twins for the staging folders that it lacks.
func (c checkout) replacements(version string) []replacement {
	lines := slices.Clone(c.replace)
	for i, r := range lines {
		if c.lacks(r) {
			lines[i] = c.target.Staging.twin(r, version)
		}
	}
	return lines
}

// lacks reports whether a replacement is a staging folder that is not there, as in a copy from the module cache.
func (c checkout) lacks(r replacement) bool {
	_, err := os.Stat(filepath.Join(r.to.Path, "go.mod"))
	return c.target.Staging.holds(c.dir, r) && err != nil
}
