package build

import (
	"context"
	"errors"
	"fmt"
	gobuild "go/build"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/mod/module"
)

// InitOptions are the options of [Init].
type InitOptions struct {
	// KubeVersion overrides the version that is detected in a checkout.
	KubeVersion string
	// Copy also writes the adapter's packages. A fork that has copied the queue's package needs them, because its types differ.
	Copy bool
}

// Init writes a test that checks the target into dir, and returns instructions for the user's next steps. If dir is not in a
// module, Init writes a go.mod too. It never overwrites a file.
func Init(ctx context.Context, spec Spec, dir string, opts InitOptions) (advice string, err error) {
	if spec.target == nil || spec.target.Module == "" {
		versioned := slices.DeleteFunc(Forms(), func(form string) bool { return !strings.Contains(form, "@") })
		return "", fmt.Errorf("the target of init must be one of %s", strings.Join(versioned, ", "))
	}
	h, err := resolve(ctx, spec, opts.KubeVersion)
	if err != nil {
		return "", err
	}
	test, err := spec.target.testFor(h.adapter, packageIn(dir))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	place, err := locate(ctx, dir)
	if err != nil {
		return "", err
	}
	written := files{testFile: test}
	if opts.Copy {
		if written, err = withCopiedAdapter(test, place.importPath); err != nil {
			return "", err
		}
	}
	commands := []string{"go mod tidy", "go test ."}
	if want := withInstalledSuite(h.goMod); place.root == "" {
		written["go.mod"], err = want.format()
	} else {
		commands = slices.Concat(editsFor(place.mod, want), commands[:1], revendor(place.root), commands[1:])
	}
	if err != nil {
		return "", err
	}
	for name := range written {
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return "", fmt.Errorf("%s already exists, and init never overwrites a file; move it or choose another folder", filepath.Join(dir, name))
		}
	}

	advice = fmt.Sprintf("Wrote %s. It checks %s until you edit it to use your own code.\n", filepath.Join(dir, testFile), spec.Name)
	if opts.Copy {
		advice += fmt.Sprintf("Copied the adapter to %s. In the adapter and the test, change the imports to your own packages.\n", filepath.Join(dir, copiedFolder))
	}
	if len(h.vendor.modules) > 0 && place.root == "" {
		advice += fmt.Sprintf("The new go.mod uses published modules, so patches in %s are not tested.\n", h.vendor.dir)
	}
	return advice + fmt.Sprintf("Then, in %s, run:\n\n\t%s\n", dir, strings.Join(commands, "\n\t")), written.write(dir)
}

// location says where a folder is in the user's module. Outside any module, root is "".
type location struct {
	root, importPath string
	mod              goMod
}

func locate(ctx context.Context, dir string) (location, error) {
	file, err := goTool{dir: dir}.settings(ctx, "GOMOD")
	if err != nil || file == os.DevNull || file == "" {
		return location{importPath: hostModule}, err
	}
	mod, modErr := readGoMod(file)
	dir, absErr := filepath.Abs(dir)
	below, relErr := filepath.Rel(filepath.Dir(file), dir)
	return location{filepath.Dir(file), path.Join(mod.path, filepath.ToSlash(below)), mod}, errors.Join(modErr, absErr, relErr)
}

// withInstalledSuite makes mod require the published suite instead of the cached copy, if conform was installed from a published
// version.
func withInstalledSuite(mod goMod) goMod {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == suiteModule && info.Main.Sum != "" {
		mod.need(module.Version{Path: suiteModule, Version: info.Main.Version})
		mod.replace = slices.DeleteFunc(slices.Clone(mod.replace), func(r replacement) bool { return r.from.Path == suiteModule })
	}
	return mod
}

// revendor returns the command that updates the module's vendor folder, or nil if the module has no vendor folder.
func revendor(root string) []string {
	const warning = "    # this undoes edits under vendor"
	switch v, _ := readVendor(root); {
	case len(v.modules) == 0:
		return nil
	case v.forWorkspace:
		return []string{"go work vendor" + warning}
	default:
		return []string{"go mod vendor" + warning}
	}
}

// packageIn returns the package name for a test file in dir. Next to existing code it is the external test package, to avoid name
// clashes.
func packageIn(dir string) string {
	// After an error pkg still holds what could be read. A folder that does not exist yet has no package.
	pkg, _ := gobuild.ImportDir(dir, 0)
	if pkg.Name != "" {
		return pkg.Name + "_test"
	}
	// Files excluded by build constraints still give the package's name, unless they are generators in package main.
	for _, name := range pkg.IgnoredGoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly)
		if err == nil && file.Name.Name != "main" {
			return strings.TrimSuffix(file.Name.Name, "_test") + "_test"
		}
	}
	return "conformance"
}

// editsFor returns the go mod edit command that adds to the user's go.mod the require and replace lines that it lacks.
func editsFor(have, want goMod) (commands []string) {
	var flags []string
	for _, v := range want.require {
		if v.Path != have.path && have.required(v.Path) == "" {
			flags = append(flags, "-require "+v.String())
		}
	}
	for _, r := range want.replace {
		hasOwnSuite := r.from.Path == suiteModule && have.required(suiteModule) != ""
		if _, isReplaced := have.replaced(r.from.Path); r.from.Path != have.path && !isReplaced && !hasOwnSuite {
			flags = append(flags, fmt.Sprintf("-replace '%s=%s'", r.from.Path, r.to))
		}
	}
	if len(flags) == 0 {
		return nil
	}
	return []string{"go mod edit " + strings.Join(flags, " \\\n\t\t")}
}
