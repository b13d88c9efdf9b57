package build

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/queueconform/queueconform"
)

// vendoredHost is a temporary build module that replaces each vendored module with its folder under the checkout's vendor folder.
//
// -mod=vendor would not work, since the vendor folder lacks the suite and some of the adapter's imports. An overlay supplies those
// packages and each module's go.mod, so nothing is copied and the checkout is not changed.
type vendoredHost struct {
	goMod
	vendor vendor
	// overlay maps each path that go reads to the file that replaces it. stubs holds the files that are generated here.
	overlay map[string]string
	stubs   files
	g       goTool
}

// publishedMod is the base name of a second go.mod and go.sum, which use published modules instead of the vendor folder.
const publishedMod = "published"

// useVendor rewrites the host module in g's folder to build from h's vendor folder, and returns the goTool for that build.
func useVendor(ctx context.Context, g goTool, h host, sums string, note func(string)) (goTool, error) {
	v := vendoredHost{goMod: h.goMod, vendor: h.vendor, overlay: map[string]string{}, stubs: files{}, g: g}
	// If go.mod lists every imported module, go does not fetch other modules' requirements, and so needs no network.
	suiteSums, err := v.needSuite(h)
	if err != nil {
		return g, err
	}
	published, err := h.format()
	if err != nil {
		return g, err
	}
	v.stubs["go.sum"], v.stubs[publishedMod+".sum"], v.stubs[publishedMod+".mod"] = sums+"\n"+suiteSums, sums, published
	for _, m := range h.vendor.modules {
		v.take(m)
	}
	if g, err = v.write(); err != nil {
		return g, err
	}
	note("using the vendored modules in " + h.vendor.dir)
	_, gaps := g.run(ctx, "list", "-mod=readonly", "-deps", "-test", ".")
	if gaps == nil || ctx.Err() != nil {
		return g, gaps
	}
	incomplete, err := v.addMissingPackages(ctx)
	if err != nil {
		return g, fmt.Errorf("vendor lacks packages that the adapter imports: %w\nand downloading them failed: %w\nrun once with access to GOPROXY", gaps, err)
	}
	if len(incomplete) > 0 {
		note("vendor lacks packages that the adapter imports; they are taken, without your patches, from " + strings.Join(incomplete, ", "))
	}
	return v.write()
}

// needSuite adds the suite's own requirements to the module, and returns the suite's go.sum.
func (v *vendoredHost) needSuite(h host) (string, error) {
	folder, _ := h.replaced(suiteModule)
	suite, err := readModuleIn(folder.to.Path)
	if err != nil {
		return "", err
	}
	for _, required := range suite.require {
		v.need(required)
	}
	sums, err := queueconform.Sources.ReadFile("go.sum")
	return string(sums), err
}

// take replaces a module with its folder under vendor, and overlays a go.mod that has no requirements.
func (v *vendoredHost) take(m vendoredModule) {
	dir, stub := v.vendor.folder(m.Path), fmt.Sprintf("stubs/%d.mod", len(v.stubs))
	v.takeFrom(dir, m.Version)
	v.stubs[stub] = fmt.Sprintf("module %q\n\ngo %s\n", m.Path, m.goVersion)
	v.overlay[filepath.Join(dir, "go.mod")] = filepath.Join(v.g.dir, stub)
}

// listedPackage holds the fields of go list -json that conform uses. Module is nil for the standard library.
type listedPackage struct {
	ImportPath, Dir                     string
	Module                              *module.Version
	GoFiles, SFiles, HFiles, EmbedFiles []string
}

// addMissingPackages takes the packages that vendor lacks from the published modules. It returns the vendored modules that lacked some.
func (v *vendoredHost) addMissingPackages(ctx context.Context) ([]string, error) {
	out, err := v.g.runWithin(ctx, buildLimit, "list", "-modfile="+publishedMod+".mod", "-deps", "-test",
		"-json=ImportPath,Dir,Module,GoFiles,SFiles,HFiles,EmbedFiles", ".")
	if err != nil {
		return nil, err
	}
	partial := map[string]bool{}
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, err
		}
		if p.Module == nil || p.Module.Path == hostModule {
			continue
		}
		m, isVendored := v.vendor.modules[p.Module.Path]
		switch {
		case !isVendored:
			v.need(*p.Module)
		case !slices.Contains(m.packages, p.ImportPath):
			partial[m.Path] = true
			for _, name := range slices.Concat(p.GoFiles, p.SFiles, p.HFiles, p.EmbedFiles) {
				v.overlay[filepath.Join(v.vendor.folder(p.ImportPath), name)] = filepath.Join(p.Dir, name)
			}
		}
	}
	return slices.Sorted(maps.Keys(partial)), nil
}

// write writes go.mod, the stubs and the overlay file, and returns a goTool that uses them.
func (v *vendoredHost) write() (_ goTool, err error) {
	if v.stubs["go.mod"], err = v.format(); err != nil {
		return v.g, err
	}
	if err := v.stubs.write(v.g.dir); err != nil {
		return v.g, err
	}
	return v.g.overlaid(v.overlay, v.g.dir)
}
