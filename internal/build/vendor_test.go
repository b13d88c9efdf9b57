package build

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/mod/module"
)

// saying returns the source of a package whose function Say returns word. Its loop compiles only with go 1.22 or later.
func saying(name, word string) string {
	return fmt.Sprintf("package %s\n\nfunc Say() string {\n\tfor range 1 {\n\t}\n\treturn %q\n}\n", name, word)
}

// toy returns a target whose test prints the result of Say in each of the given packages.
func toy(packages ...string) *manifest {
	var imports, calls string
	for i, path := range packages {
		imports += fmt.Sprintf("import p%d %q\n", i, path)
		calls += fmt.Sprintf("p%d.Say(), ", i)
	}
	test := "package conformance\n" + imports + "func init() { println(" + calls + ") }\n"
	return &manifest{
		Name: "toy", Module: "example.com/toy", Example: "v1.0.0", Queue: "example.com/toy/queue",
		Minors:  []minorRange{{From: "v1.0", To: "v1.0", Adapter: "toy"}},
		sources: fstest.MapFS{"adapters/toy/" + testFile: {Data: []byte(test)}},
	}
}

func TestACheckoutIsBuiltFromItsVendorFolder(t *testing.T) {
	const (
		queue, extra = "example.com/toy/queue", "example.com/toy/extra"
		user         = "module example.com/user\ngo 1.25\nrequire example.com/toy v1.0.0\n"
		list         = "# example.com/toy v1.0.0\n## explicit; go 1.22\nexample.com/toy/queue\n"
	)
	vendored := files{"go.mod": user, "vendor/modules.txt": list, "vendor/example.com/toy/queue/q.go": saying("queue", "patched")}
	project := files{
		"go.mod":                      "module example.com/toy\ngo 1.25\nrequire (\nexample.com/lib v1.0.0\nexample.com/api v0.0.0\n)\nreplace example.com/api => ./staging/api\n",
		"go.work":                     "go 1.25\nuse .\nuse ./staging/api\n",
		"queue/q.go":                  saying("queue", "own"),
		"staging/api/go.mod":          "module example.com/api\ngo 1.25\nrequire example.com/lib v0.9.0\n",
		"staging/api/a.go":            saying("api", "staged"),
		"vendor/modules.txt":          "## workspace\n# example.com/api v0.0.0 => ./staging/api\n## explicit; go 1.25\n# example.com/lib v1.0.0\n## explicit; go 1.22\nexample.com/lib\n",
		"vendor/example.com/lib/l.go": saying("lib", "patched"),
	}
	published := map[module.Version]files{
		{Path: "example.com/toy", Version: "v1.0.0"}: {
			"go.mod":     "module example.com/toy\ngo 1.22\nrequire example.com/lib v1.0.0\n",
			"queue/q.go": saying("queue", "published"),
			"extra/e.go": "package extra\nimport \"example.com/lib\"\nfunc Say() string { return lib.Say() }\n",
		},
		{Path: "example.com/lib", Version: "v1.0.0"}: {"go.mod": "module example.com/lib\ngo 1.22\n", "l.go": saying("lib", "published")},
	}
	// The toy target imports none of the suite's requirements, but an online build still reads their go.mod files.
	for _, v := range must(readGoMod("../../go.mod")).require {
		published[v] = files{"go.mod": "module " + v.Path + "\n"}
	}
	for name, c := range map[string]struct {
		tree       files
		imports    []string
		online     bool
		want, note string
	}{
		"a module, offline":              {vendored, []string{queue}, false, "patched", "using the vendored modules"},
		"with CRLF":                      {with(vendored, files{"vendor/modules.txt": withCRLF(list)}), []string{queue}, false, "patched", "using the vendored modules"},
		"a workspace, offline":           {project, []string{queue, "example.com/api", "example.com/lib"}, false, "own staged patched", "using the vendored modules"},
		"with gaps":                      {vendored, []string{queue, extra}, true, "patched published", "without your patches, from example.com/toy"},
		"with gaps, offline":             {vendored, []string{queue, extra}, false, "vendor lacks packages that the adapter imports", ""},
		"stale":                          {with(vendored, files{"go.mod": strings.Replace(user, "v1.0.0", "v1.0.1", 1)}), []string{queue}, false, "patched", "vendor holds v1.0.0"},
		"with an empty modules.txt":      {with(vendored, files{"vendor/modules.txt": ""}), []string{queue}, true, "published", "patches are not tested"},
		"not vendored for the workspace": {with(vendored, files{"go.work": "go 1.25\nuse .\n"}), []string{queue}, true, "published", "patches are not tested"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("QUEUECONFORM_CACHE", t.TempDir())
			if c.online {
				publish(t, published)
			} else {
				publish(t, nil)
			}
			var notes []string
			opts := Options{KubeVersion: "1.0", Scratch: t.TempDir(), Slow: func(string) {}, Note: func(text string) { notes = append(notes, text) }}
			spec := Spec{Path: tree(t, c.tree), target: toy(c.imports...)}
			binary, err := Build(t.Context(), spec, opts)
			got := fmt.Sprint(err)
			if err == nil {
				got = string(must(exec.Command(binary.Path).CombinedOutput()))
			}
			if !strings.Contains(got, c.want) || !strings.Contains(strings.Join(notes, "\n"), c.note) {
				t.Errorf("got %s with the notes %q; want %q and %q", got, notes, c.want, c.note)
			}
			if _, err := os.Stat(filepath.Join(spec.Path, "vendor", "example.com", "toy", "go.mod")); err == nil {
				t.Error("the build wrote into the checkout")
			}
		})
	}
}
