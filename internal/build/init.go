package build

import (
	"context"
	"fmt"
	gobuild "go/build"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var packageClause = regexp.MustCompile(`(?m)^package conformance$`)

// Init writes a target's adapter into a folder as test files, and returns what the user has left to do.
// Outside a module it writes a go.mod too. It overwrites nothing.
func Init(ctx context.Context, spec Spec, dir string, opts Options) (advice string, err error) {
	if spec.target == nil || spec.target.Module == "" {
		versioned := slices.DeleteFunc(Forms(), func(form string) bool { return !strings.Contains(form, "@") })
		return "", fmt.Errorf("init takes one of %s", strings.Join(versioned, ", "))
	}
	h, err := resolve(ctx, spec, opts.KubeVersion)
	if err != nil {
		return "", err
	}
	adapter, err := adapterFiles(spec.target, h.tags)
	if err != nil {
		return "", err
	}
	written, kept, err := placeIn(dir, adapter, spec.target.Yours)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	enclosing, err := goTool{dir: dir}.settings(ctx, "GOMOD")
	if err != nil {
		return "", err
	}
	var commands []string
	if enclosing == os.DevNull || enclosing == "" {
		written["go.mod"], err = h.format()
	} else {
		commands, err = editsFor(enclosing, h.goMod)
	}
	if err != nil {
		return "", err
	}
	advice = fmt.Sprintf("Wrote %d files. As they stand, they check %s itself.\n", len(written), spec.Name)
	if kept {
		advice = fmt.Sprintf("Wrote %d files, and kept your %s.\n", len(written), spec.target.Yours)
	} else if spec.target.Advice != "" {
		advice += spec.target.Advice + "\n"
	}
	if len(h.vendor.modules) > 0 && written["go.mod"] != "" {
		advice += fmt.Sprintf("The new go.mod takes published modules, without any patches in %s.\n", h.vendor.dir)
	}
	commands = append(commands, "go mod tidy")
	if written["go.mod"] == "" {
		commands = append(commands, revendor(filepath.Dir(enclosing))...)
	}
	commands = append(commands, "conform run .")
	return advice + fmt.Sprintf("Then, in %s, run:\n\n\t%s\n", dir, strings.Join(commands, "\n\t")), written.write(dir)
}

// placeIn returns an adapter's files as they would stand in a folder. If the file named yours
// is there already, it is kept, and the others join its package.
func placeIn(dir string, adapter files, yours string) (placed files, kept bool, err error) {
	placed, pkg := files{}, packageIn(dir)
	if file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, yours), nil, parser.PackageClauseOnly); err == nil {
		pkg, kept = file.Name.Name, true
	}
	for name, text := range adapter {
		if !strings.HasPrefix(name, "conform_") {
			name = "conform_" + name
		}
		if kept && name == yours {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return nil, false, fmt.Errorf("%s exists, and init overwrites nothing; move it or choose another folder", filepath.Join(dir, name))
		}
		placed[name] = packageClause.ReplaceAllLiteralString(text, "package "+pkg)
	}
	return placed, kept, nil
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
func editsFor(path string, want goMod) (commands []string, err error) {
	have, err := readGoMod(path)
	if err != nil {
		return nil, err
	}
	var flags []string
	for _, v := range want.require {
		if v.Path != have.path && have.required(v.Path) == "" {
			flags = append(flags, "-require "+v.String())
		}
	}
	for _, r := range want.replace {
		if _, isReplaced := have.replaced(r.from.Path); r.from.Path != have.path && !isReplaced {
			flags = append(flags, fmt.Sprintf("-replace '%s=%s'", r.from.Path, r.to))
		}
	}
	if len(flags) == 0 {
		return nil, nil
	}
	return []string{"go mod edit " + strings.Join(flags, " \\\n\t\t")}, nil
}
