package build

import (
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/queueconform/queueconform"
	"github.com/queueconform/queueconform/trace"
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

func withCRLF(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

func TestACloneWithCRLFGivesTheSameAdaptersAndCorpus(t *testing.T) {
	clone := fstest.MapFS{}
	for name, text := range must(embedded(func(string) bool { return true })) {
		clone[name] = &fstest.MapFile{Data: []byte(withCRLF(text))}
		if path.Ext(name) == ".trace" && must(trace.Parse(name, clone[name].Data)).String() != must(trace.Parse(name, []byte(text))).String() {
			t.Errorf("%s reads differently", name)
		}
	}
	for _, m := range must(readManifests(clone)) {
		for _, r := range m.Minors {
			if !maps.Equal(must(adapterFiles(m, r.Tags)), must(adapterFiles(named(t, m.name), r.Tags))) {
				t.Errorf("%s@%s gets other files", m.name, r.From)
			}
		}
	}
}

func TestEveryAdapterFolderServesATarget(t *testing.T) {
	for _, folder := range must(fs.ReadDir(queueconform.Sources, "adapters")) {
		if !slices.ContainsFunc(manifests(), func(m *manifest) bool { return slices.Contains(m.folders(), folder.Name()) }) {
			t.Errorf("adapters/%s has no manifest, and none builds on it", folder.Name())
		}
	}
}

func TestEachMinorGetsOneOfEachShim(t *testing.T) {
	for _, minor := range named(t, "kube").Minors {
		for kind, declarations := range map[string][]string{
			"kube":      {") Pop()", ") add(", "func withRecorder|var withRecorder", ") gate(", "func TestConform"},
			"scheduler": {") Pop()", ") PreBindPreFlight(", "anyPlugin  ", ") gate(", "func TestConform"},
		} {
			adapter, err := adapterFiles(named(t, kind), minor.Tags)
			if err != nil {
				t.Fatal(err)
			}
			for _, spellings := range declarations {
				n := 0
				for _, text := range adapter {
					for spelling := range strings.SplitSeq(spellings, "|") {
						n += strings.Count(text, spelling)
					}
				}
				if n != 1 {
					t.Errorf("%s %s has %q %d times", kind, minor.From, spellings, n)
				}
			}
		}
	}
}

func TestOnlyATargetsFolderNamesItsProject(t *testing.T) {
	sources := must(embedded(func(name string) bool {
		return strings.HasSuffix(name, ".go") && !isTest(name) && !strings.HasPrefix(name, "adapters/")
	}))
	for _, dir := range []string{".", "../supervise", "../config", "../../cmd/conform"} {
		for _, path := range must(filepath.Glob(filepath.Join(dir, "*.go"))) {
			if !isTest(path) {
				sources[path] = string(must(os.ReadFile(path)))
			}
		}
	}
	for name, text := range sources {
		for _, m := range manifests() {
			if m.Module != "" && strings.Contains(text, m.Module) {
				t.Errorf("%s names %s, which belongs in the manifest of %s", name, m.Module, m.name)
			}
		}
	}
}
