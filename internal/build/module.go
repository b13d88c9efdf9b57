package build

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"
)

const (
	hostModule = "conformance"
	// oldestGo is the go line of the suite's own go.mod.
	oldestGo = "1.25"
)

// host is the temporary Go module in which an adapter and the code under test are built together.
type host struct {
	goMod
	// version is the version of the code under test, and adapter is the folder of the adapter for that version.
	version, adapter string
	// oldestPatch is the earliest release that a checkout could be. The checkout may have any bug of that release.
	oldestPatch string
	// vendor is empty unless the target is a checkout that builds from a vendor folder.
	vendor   vendor
	warnings []string
	// flags is the user's GOFLAGS, and overlay is the content of its -overlay file. Both are set only for a checkout.
	flags   goFlags
	overlay map[string]string
}

// tool returns a goTool that builds the host module in dir.
func (h host) tool(dir string) (goTool, error) {
	g := isolated(dir, h.flags.forBuild()...)
	if len(h.overlay) == 0 {
		return g, nil
	}
	return g.overlaid(h.overlay, dir)
}

// resolve returns the host module for a release, a checkout or impl. A user's package needs no host module.
func resolve(ctx context.Context, spec Spec, givenVersion string) (h host, err error) {
	g := isolated(os.TempDir())
	switch {
	case spec.Version != "":
		h, err = releaseHost(ctx, g, spec.target, spec.Version)
	case spec.Path != "":
		h, err = checkoutHost(ctx, g, spec, givenVersion)
	default:
		h.adapter = spec.target.Minors[0].Adapter
	}
	if err != nil {
		return h, err
	}
	suite, err := unpackSuite()
	h.path = hostModule
	h.needGo(oldestGo)
	h.takeFrom(suite, module.Version{Path: suiteModule, Version: "v0.0.0"})
	return h, err
}

// releaseHost returns the host module for a release. A downloaded module has no staging folders, so published modules replace them.
func releaseHost(ctx context.Context, g goTool, m *manifest, version string) (host, error) {
	adapter, err := m.adapter(version)
	if err != nil {
		return host{}, err
	}
	release := module.Version{Path: m.Module, Version: version}
	_, upstream, err := g.download(ctx, release)
	if err != nil {
		return host{}, err
	}
	h := host{goMod: goMod{goVersion: upstream.goVersion, require: []module.Version{release}}, version: version, adapter: adapter}
	for _, r := range upstream.replace {
		if m.Staging.holds(".", r) {
			h.replace = append(h.replace, m.Staging.published(r, version))
		}
	}
	return h, nil
}

// holds reports whether r points to a staging folder of the project at root. s is nil for a project without staging folders.
func (s *staging) holds(root string, r replacement) bool {
	return s != nil && r.isFolder() && strings.HasPrefix(filepath.Clean(r.to.Path), filepath.Join(root, s.Folder)+string(filepath.Separator))
}

func (s *staging) published(r replacement, version string) replacement {
	return replacement{r.from, module.Version{Path: r.from.Path, Version: withMajor(version, s.Major)}}
}
