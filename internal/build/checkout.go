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

// checkout is a local copy of a target's project, or a module that requires the project. conform never writes to it.
type checkout struct {
	goMod
	dir string
	// workspace is the folder of the go.work that includes the checkout, or "".
	workspace string
	vendor    vendor
	flags     goFlags
	target    *manifest
	warnings  []string
}

// checkoutHost returns a host module that builds the same code as the go command would build in the checkout.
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
		return host{}, fmt.Errorf("cannot detect the version of %s in %s; give it as in --kube-version %s",
			c.target.Project, spec.Path, strings.TrimPrefix(c.target.newestMinor(), "v"))
	}
	h := host{goMod: c.goMod, version: version, vendor: c.vendor, flags: c.flags, warnings: append(c.warnings, c.target.warnings(version)...)}
	if h.overlay, err = readOverlay(c.dir, c.flags.value("overlay")); err != nil {
		return host{}, err
	}
	isMinor := version == semver.MajorMinor(version)
	if isMinor {
		h.version += ".0"
	}
	h.oldestPatch = h.version
	if h.adapter, err = c.target.adapter(h.version); err != nil {
		return host{}, fmt.Errorf("%s: %w; if that version is wrong, give --kube-version", spec.Path, err)
	}
	// The patch version matters only if published modules must replace missing staging folders. Use the newest patch then.
	if i := slices.IndexFunc(c.replace, c.lacksStagingFolder); i >= 0 && isMinor {
		newest, err := g.run(ctx, "list", "-m", "-f", "{{.Version}}", c.target.Staging.published(c.replace[i], version).to.String())
		if err != nil {
			return host{}, advise(err, "the checkout has no staging folders, so go must download those modules from GOPROXY")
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

// replacements returns the checkout's replace lines, with the published module in place of each missing staging folder.
func (c checkout) replacements(version string) []replacement {
	lines := slices.Clone(c.replace)
	for i, r := range lines {
		if c.lacksStagingFolder(r) {
			lines[i] = c.target.Staging.published(r, version)
		}
	}
	return lines
}

// lacksStagingFolder reports whether r points to a staging folder that is missing, as it is in a copy from the module cache.
func (c checkout) lacksStagingFolder(r replacement) bool {
	_, err := os.Stat(filepath.Join(r.to.Path, "go.mod"))
	return c.target.Staging.holds(c.dir, r) && err != nil
}
