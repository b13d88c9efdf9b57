package build

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/queueconform/queueconform"
	"github.com/queueconform/queueconform/trace"
)

// The go:embed list in the root's sources.go is maintained by hand. Without this test, a missing package would show only when a
// target is built.
func TestTheEmbeddedSourcesHoldAllThatTheyImport(t *testing.T) {
	sources := must(embedded(func(name string) bool { return !isTest(name) || path.Base(name) == testFile }))
	needs := map[string]string{"props": "a user", "fuzz": "a user"}
	for name, text := range sources {
		if path.Ext(name) != ".go" {
			continue
		}
		for _, spec := range must(parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)).Imports {
			if dir, ok := strings.CutPrefix(must(strconv.Unquote(spec.Path.Value)), suiteModule+"/"); ok {
				needs[dir] = name
			}
		}
	}
	for dir, importer := range needs {
		for _, name := range must(fs.Glob(os.DirFS("../.."), dir+"/*.go")) {
			if _, err := fs.Stat(queueconform.Sources, name); err != nil && !isTest(name) {
				t.Errorf("%s imports %s, but sources.go does not embed %s", importer, dir, name)
			}
		}
	}
}

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestACloneWithCRLFGivesTheSameCorpus(t *testing.T) {
	for name, text := range must(embedded(func(string) bool { return true })) {
		if path.Ext(name) == ".trace" && must(trace.Parse(name, []byte(withCRLF(text)))).String() != must(trace.Parse(name, []byte(text))).String() {
			t.Errorf("%s reads differently", name)
		}
	}
}

func TestOnlyAdaptersNameATargetsModule(t *testing.T) {
	sources := must(embedded(func(name string) bool {
		return strings.HasSuffix(name, ".go") && !isTest(name) && !strings.HasPrefix(name, "adapters/")
	}))
	for _, dir := range []string{".", "../supervise", "../../cmd/conform"} {
		for _, path := range must(filepath.Glob(filepath.Join(dir, "*.go"))) {
			if !isTest(path) {
				sources[path] = string(must(os.ReadFile(path)))
			}
		}
	}
	for name, text := range sources {
		for _, m := range manifests() {
			if m.Module != "" && strings.Contains(text, m.Module) {
				t.Errorf("%s names %s, which belongs in the manifest of %s", name, m.Module, m.Name)
			}
		}
	}
}
