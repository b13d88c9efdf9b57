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

// InitOptions say how [Init] sets a folder up.
type InitOptions struct {
	// KubeVersion overrides the version that is detected in a checkout.
	KubeVersion string
	// Copy also writes the adapter's own packages, for a fork that has copied the queue's package and so has types of its own.
	Copy bool
}

// Init writes the test that checks a target into a folder, and returns what the user has left to do.
// Outside a module it writes a go.mod too. It overwrites nothing.
func Init(ctx context.Context, spec Spec, dir string, opts InitOptions) (advice string, err error) {
	if spec.target == nil || spec.target.Module == "" {
		versioned := slices.DeleteFunc(Forms(), func(form string) bool { return !strings.Contains(form, "@") })
		return "", fmt.Errorf("init takes one of %s", strings.Join(versioned, ", "))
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
			return "", fmt.Errorf("%s exists, and init overwrites nothing; move it or choose another folder", filepath.Join(dir, name))
		}
	}

	advice = fmt.Sprintf("Wrote %s. As it stands, it checks %s itself.\n", filepath.Join(dir, testFile), spec.Name)
	if opts.Copy {
		advice += fmt.Sprintf("Copied the adapter to %s. Change its imports, and those of the test, to your own packages.\n", filepath.Join(dir, copiedFolder))
	}
	if len(h.vendor.modules) > 0 && place.root == "" {
		advice += fmt.Sprintf("The new go.mod takes published modules, without any patches in %s.\n", h.vendor.dir)
	}
	return advice + fmt.Sprintf("Then, in %s, run:\n\n\t%s\n", dir, strings.Join(commands, "\n\t")), written.write(dir)
}

// location is a folder's place in the user's module. Outside any module, root is "".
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

// withInstalledSuite requires the published version that conform was installed from, if there is one, in place of the copy in the cache.
func withInstalledSuite(mod goMod) goMod {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == suiteModule && info.Main.Sum != "" {
		mod.need(module.Version{Path: suiteModule, Version: info.Main.Version})
		mod.replace = slices.DeleteFunc(slices.Clone(mod.replace), func(r replacement) bool { return r.from.Path == suiteModule })
	}
	return mod
}

// revendor returns the command, if one is needed, that brings a module's vendor folder up to its go.mod.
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

// packageIn returns the name for test files in a folder. Beside other code it
// is the external test package, so that the adapter's names clash with none of that code's.
func packageIn(dir string) string {
	// An error leaves what could be read, and a folder that does not exist yet holds nothing.
	pkg, _ := gobuild.ImportDir(dir, 0)
	if pkg.Name != "" {
		return pkg.Name + "_test"
	}
	// Code for other systems or tags still names the package, but a generator does not.
	for _, name := range pkg.IgnoredGoFiles {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.PackageClauseOnly)
		if err == nil && file.Name.Name != "main" {
			return strings.TrimSuffix(file.Name.Name, "_test") + "_test"
		}
	}
	return "conformance"
}

// editsFor returns the commands that give a user's go.mod what it lacks of the adapter's module.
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
