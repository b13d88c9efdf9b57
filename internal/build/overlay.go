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

// vendoredHost is a host that takes each vendored module from its folder under vendor.
//
// go's own -mod=vendor cannot serve, since vendor holds neither the suite nor all that an adapter imports.
// An overlay supplies what the folders lack, so nothing is copied and the checkout is only read.
type vendoredHost struct {
	goMod
	vendor vendor
	// overlay maps the files that go should see to those that stand in for them, and stubs holds the ones made here.
	overlay map[string]string
	stubs   files
	g       goTool
}

// publishedMod is the host's go.mod as it would be with no vendor folder.
const publishedMod = "published"

// useVendor turns the module in g's folder, as h made it, into one that builds from h's vendor folder.
// It returns the tool to build it with.
func useVendor(ctx context.Context, g goTool, h host, sums string, note func(string)) (goTool, error) {
	v := vendoredHost{goMod: h.goMod, vendor: h.vendor, overlay: map[string]string{}, stubs: files{}, g: g}
	// While go.mod lists all that is imported, go asks for no other module's requirements, and so needs no network.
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
	borrowed, err := v.borrow(ctx)
	if err != nil {
		return g, fmt.Errorf("vendor lacks some of what the adapter imports: %w\nand it could not be fetched: %w\nrun once where go can reach GOPROXY", gaps, err)
	}
	if len(borrowed) > 0 {
		note("vendor lacks packages that the adapter imports; those come unpatched from " + strings.Join(borrowed, ", "))
	}
	return v.write()
}

// needSuite requires what the suite does, and returns the suite's go.sum.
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

// take uses a module's folder under vendor, and gives it a go.mod that requires nothing.
func (v *vendoredHost) take(m vendoredModule) {
	dir, stub := v.vendor.folder(m.Path), fmt.Sprintf("stubs/%d.mod", len(v.stubs))
	v.takeFrom(dir, m.Version)
	v.stubs[stub] = fmt.Sprintf("module %q\n\ngo %s\n", m.Path, m.goVersion)
	v.overlay[filepath.Join(dir, "go.mod")] = filepath.Join(v.g.dir, stub)
}

// listedPackage is what conform needs of go list's answer. Only the standard library has no Module.
type listedPackage struct {
	ImportPath, Dir                     string
	Module                              *module.Version
	GoFiles, SFiles, HFiles, EmbedFiles []string
}

// borrow fills the gaps of vendor from where the checkout's go.mod points. It returns the vendored modules that had gaps.
func (v *vendoredHost) borrow(ctx context.Context) ([]string, error) {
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

// write returns the tool that sees what it has written.
func (v *vendoredHost) write() (_ goTool, err error) {
	if v.stubs["go.mod"], err = v.format(); err != nil {
		return v.g, err
	}
	if err := v.stubs.write(v.g.dir); err != nil {
		return v.g, err
	}
	return v.g.overlaid(v.overlay, v.g.dir)
}
