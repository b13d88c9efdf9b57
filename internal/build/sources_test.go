package build

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/queueconform/queueconform"
)

// The list in the root's sources.go is written by hand, and a gap in it shows only in the build of a target.
func TestTheEmbeddedSourcesHoldAllThatTheyImport(t *testing.T) {
	sources := must(suiteFiles())
	for _, m := range manifests() {
		ranges := m.Minors
		if m.Module == "" {
			ranges = []minorRange{{}}
		}
		for _, r := range ranges {
			for name, text := range must(adapterFiles(m, r.Tags)) {
				sources[path.Join("adapters", m.name, r.From, name)] = text
			}
		}
	}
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

func TestEveryAdapterHasAManifest(t *testing.T) {
	for _, folder := range must(fs.ReadDir(queueconform.Sources, "adapters")) {
		named(t, folder.Name())
	}
}
