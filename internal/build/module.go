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
	// oldestGo is the library's own go line.
	oldestGo = "1.25"
)

// host is a Go module in which an adapter can link its queue.
type host struct {
	goMod
	// version is that of the code under test, and adapter is the folder of the adapter for that version.
	version, adapter string
	// vendor has no modules unless a checkout builds from one.
	vendor   vendor
	warnings []string
	// flags is the user's GOFLAGS, and overlay is the overlay that it names. Only a checkout has them.
	flags   goFlags
	overlay map[string]string
}

// tool returns the go command for the host's module in a folder.
func (h host) tool(dir string) (goTool, error) {
	g := isolated(dir, h.flags.forBuild()...)
	if len(h.overlay) == 0 {
		return g, nil
	}
	return g.overlaid(h.overlay, dir)
}

// resolve works out the module for a target other than a package.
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

// releaseHost requires a release. A download lacks the staging folders, so their twins stand in.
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
			h.replace = append(h.replace, m.Staging.twin(r, version))
		}
	}
	return h, nil
}

// holds reports whether a replacement is a staging folder of the project at root. A project with none has a nil staging.
func (s *staging) holds(root string, r replacement) bool {
	return s != nil && r.isFolder() && strings.HasPrefix(filepath.Clean(r.to.Path), filepath.Join(root, s.Folder)+string(filepath.Separator))
}

func (s *staging) twin(r replacement, version string) replacement {
	return replacement{r.from, module.Version{Path: r.from.Path, Version: withMajor(version, s.Major)}}
}
