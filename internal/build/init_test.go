package build

import (
	"go/parser"
	"go/token"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/mod/module"
)

// tree writes files into a new folder.
func tree(t *testing.T, f files) string {
	t.Helper()
	dir := t.TempDir()
	if err := f.write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestInitNamesTheTestPackageAfterTheCodeInTheFolder(t *testing.T) {
	const generator = "//go:build ignore\n\npackage main\n"
	for name, c := range map[string]struct {
		tree files
		want string
	}{
		"no folder":           {nil, "conformance"},
		"a generator":         {files{"q/a.go": generator, "q/q.go": "package queue"}, "queue_test"},
		"a generator in CRLF": {files{"q/a.go": withCRLF(generator), "q/q.go": "package queue"}, "queue_test"},
		"only a generator":    {files{"q/a.go": generator}, "conformance"},
		"a list of tools":     {files{"q/a.go": "//go:build tools\n\npackage tools", "q/q.go": "package queue"}, "queue_test"},
		"files that go hides": {files{"q/_a.go": "package old", "q/.a.go": "package old", "q/q.go": "package queue"}, "queue_test"},
		"another system":      {files{"q/a.go": generator, "q/q_plan9.go": "package queue"}, "queue_test"},
		"only tests":          {files{"q/q_test.go": "package queue_test"}, "queue_test"},
		"a command":           {files{"q/q.go": "package main"}, "main_test"},
	} {
		if got := packageIn(filepath.Join(tree(t, c.tree), "q")); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestACopiedAdapterImportsOnlyItselfAndPublicPackages(t *testing.T) {
	for _, m := range manifests() {
		for _, minor := range m.Minors {
			copied := must(withCopiedAdapter(must(m.testFor(minor.Adapter, "mine")), "example.com/fork/queue"))
			if len(copied) < 2 {
				t.Errorf("%s: only %d files", minor.Adapter, len(copied))
			}
			for name, text := range copied {
				for _, spec := range must(parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)).Imports {
					imported := must(strconv.Unquote(spec.Path.Value))
					folder, isCopy := strings.CutPrefix(imported, "example.com/fork/queue/")
					exists := slices.ContainsFunc(slices.Collect(maps.Keys(copied)), func(other string) bool { return path.Dir(other) == folder })
					if isCopy && !exists || strings.HasPrefix(imported, adaptersPath) || strings.HasPrefix(imported, suiteModule+"/internal") {
						t.Errorf("%s of %s imports %s", name, minor.Adapter, imported)
					}
				}
			}
		}
	}
}

func TestAModuleThatHasTheSuiteKeepsItsVersion(t *testing.T) {
	var want goMod
	want.takeFrom("/cache/suite", module.Version{Path: suiteModule, Version: "v0.0.0"})
	if got := editsFor(goMod{require: []module.Version{{Path: suiteModule, Version: "v0.3.0"}}}, want); got != nil {
		t.Errorf("with the suite: %q", got)
	}
	if got := editsFor(goMod{}, want); len(got) != 1 || !strings.Contains(got[0], "=/cache/suite") {
		t.Errorf("without the suite: %q", got)
	}
}
