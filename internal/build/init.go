package build

import (
	"context"
	"errors"
	"fmt"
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
	if spec.Kind == Impl || spec.Kind == Package {
		return "", errors.New("init takes kube@VERSION, scheduler@VERSION or kueue@VERSION")
	}
	m, err := resolve(ctx, spec, opts.KubeVersion)
	if err != nil {
		return "", err
	}
	adapter, err := adapterFiles(spec.Kind, m.minor)
	if err != nil {
		return "", err
	}
	written, clause := files{}, "package "+packageIn(dir)
	for name, text := range adapter {
		if !strings.HasPrefix(name, "conform_") {
			name = "conform_" + name
		}
		if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
			return "", fmt.Errorf("%s exists, and init overwrites nothing; move it or choose another folder", filepath.Join(dir, name))
		}
		written[name] = packageClause.ReplaceAllLiteralString(text, clause)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	enclosing, err := goTool{dir: dir}.run(ctx, "env", "GOMOD")
	if err != nil {
		return "", err
	}
	var commands []string
	if enclosing == os.DevNull || enclosing == "" {
		written["go.mod"] = m.String()
	} else if commands, err = editsFor(ctx, enclosing, m); err != nil {
		return "", err
	}
	advice = fmt.Sprintf("Wrote %d files. As they stand, they check %s itself.\n", len(written), spec.Name)
	if spec.Kind == Kube {
		advice += "To check your own queue, make newQueue in conform_queue_test.go return it.\n"
	}
	commands = append(commands, "go mod tidy", "conform run .")
	return advice + fmt.Sprintf("Then, in %s, run:\n\n\t%s\n", dir, strings.Join(commands, "\n\t")), written.write(dir)
}

// packageIn returns the name for test files in a folder. Beside other code it
// is the external test package, so that the adapter's names clash with none of that code's.
func packageIn(dir string) string {
	sources, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	for _, source := range sources {
		if file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.PackageClauseOnly); err == nil {
			return strings.TrimSuffix(file.Name.Name, "_test") + "_test"
		}
	}
	return "conformance"
}

// editsFor returns the commands that give a user's go.mod what it lacks of the adapter's module.
func editsFor(ctx context.Context, path string, m module) (commands []string, err error) {
	have, err := isolated(os.TempDir()).readGoMod(ctx, path)
	if err != nil {
		return nil, err
	}
	var flags []string
	for _, v := range m.Require {
		if v.Path != have.Module.Path && !slices.ContainsFunc(have.Require, func(other version) bool { return other.Path == v.Path }) {
			flags = append(flags, fmt.Sprintf("-require %s@%s", v.Path, v.Version))
		}
	}
	for _, r := range m.Replace {
		if r.Old.Path != have.Module.Path && !slices.ContainsFunc(have.Replace, func(other replacement) bool { return other.Old.Path == r.Old.Path }) {
			flags = append(flags, fmt.Sprintf("-replace '%s=%s'", r.Old.Path, strings.TrimSuffix(r.New.Path+"@"+r.New.Version, "@")))
		}
	}
	if len(flags) == 0 {
		return nil, nil
	}
	return []string{"go mod edit " + strings.Join(flags, " \\\n\t\t")}, nil
}
