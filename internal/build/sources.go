package build

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/queueconform/queueconform"
)

const suiteModule = "github.com/queueconform/queueconform"

// files maps slash-separated paths to their contents.
type files map[string]string

func (f files) write(dir string) error {
	for name, text := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// digest returns a short hash of some files and strings. It is stable, because fmt prints a map in key order.
func digest(f files, more ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q %q", f, more)))
}

func embedded(keep func(name string) bool) (files, error) {
	found := files{}
	err := fs.WalkDir(queueconform.Sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !keep(name) {
			return err
		}
		text, err := queueconform.Sources.ReadFile(name)
		found[name] = string(text)
		return err
	})
	return found, err
}

func isTest(name string) bool {
	return strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata/")
}

// testFile is the name of the test that checks a target. The test imports the target's adapter.
const testFile = "conform_test.go"

var packageClause = regexp.MustCompile(`(?m)^package \w+`)

// testFor returns the testFile of an adapter, with its package clause changed to pkg.
func (m *manifest) testFor(adapter, pkg string) (string, error) {
	text, err := fs.ReadFile(m.sources, path.Join("adapters", adapter, testFile))
	return packageClause.ReplaceAllLiteralString(string(text), "package "+pkg), err
}

// unpackSuite writes the library and the adapters, without their tests, into the cache, and returns their folder.
func unpackSuite() (string, error) {
	suite, err := embedded(func(name string) bool { return !isTest(name) })
	if err != nil {
		return "", err
	}
	c, err := openCache()
	if err != nil {
		return "", err
	}
	return c.entry("suite-"+digest(suite), "go.mod", suite.write)
}
