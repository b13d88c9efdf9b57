package build

import (
	"context"
	"crypto/sha256"
	"fmt"
	"go/build/constraint"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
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

// digest is a short name for some contents. fmt prints a map in order of its keys.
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

// suiteFiles returns the library, without its own tests.
func suiteFiles() (files, error) {
	return embedded(func(name string) bool { return !isTest(name) })
}

func isTest(name string) bool {
	return strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata/")
}

// variant matches the end of a file's name that tells it from its sibling for other minors.
var variant = regexp.MustCompile(`_\d+_test\.go$`)

// adapterFiles returns the test files of a target whose build constraints some tags meet, without those constraints.
func adapterFiles(m *manifest, tags []string) (files, error) {
	isSet := func(tag string) bool { return tag == m.name || slices.Contains(tags, tag) }
	chosen := files{}
	for _, folder := range m.folders() {
		names, err := fs.Glob(m.sources, path.Join("adapters", folder, m.Files))
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			raw, err := fs.ReadFile(m.sources, name)
			if err != nil {
				return nil, err
			}
			// conform may have been built from a copy with Windows' line ends.
			text := strings.ReplaceAll(string(raw), "\r\n", "\n")
			first, rest, _ := strings.Cut(text, "\n\n")
			if expr, err := constraint.Parse(first); err != nil {
				chosen[path.Base(name)] = text
			} else if expr.Eval(isSet) {
				chosen[variant.ReplaceAllString(path.Base(name), "_test.go")] = rest
			}
		}
	}
	return chosen, nil
}

// unpackSuite returns a folder that holds the library.
func unpackSuite(ctx context.Context) (string, error) {
	suite, err := suiteFiles()
	if err != nil {
		return "", err
	}
	c, err := openCache()
	if err != nil {
		return "", err
	}
	return c.entry(ctx, "suite-"+digest(suite), suite.write)
}
