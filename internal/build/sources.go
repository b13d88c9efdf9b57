package build

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"go/build/constraint"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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

func embedded(root string, keep func(name string) bool) (files, error) {
	found := files{}
	err := fs.WalkDir(queueconform.Sources, root, func(name string, entry fs.DirEntry, err error) error {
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
	return embedded(".", func(name string) bool { return !isTest(name) })
}

func isTest(name string) bool {
	return strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata/")
}

// adapterFiles returns the test files of one adapter for one minor. In the
// source tree, build constraints say which files those are.
func adapterFiles(kind Kind, minor int) (files, error) {
	folders := []Kind{kind}
	if kind == Scheduler {
		folders = []Kind{Kube, Scheduler}
	}
	isSet := func(tag string) bool { return tag == string(kind) || tag == fmt.Sprint("kube1", minor) }
	chosen := files{}
	for _, folder := range folders {
		all, err := embedded(path.Join("adapters", string(folder)), func(name string) bool {
			return strings.HasSuffix(name, "_test.go") && (kind != Impl || path.Base(name) == "conform_test.go")
		})
		if err != nil {
			return nil, err
		}
		for name, text := range all {
			first, rest, _ := strings.Cut(text, "\n\n")
			if expr, err := constraint.Parse(first); err != nil {
				chosen[path.Base(name)] = text
			} else if expr.Eval(isSet) {
				chosen[strings.Replace(path.Base(name), "_134_", "_", 1)] = rest
			}
		}
	}
	return chosen, nil
}

// cacheDir returns conform's folder in the user's cache.
func cacheDir() (dir string, err error) {
	if dir = os.Getenv("QUEUECONFORM_CACHE"); dir == "" {
		if dir, err = os.UserCacheDir(); err != nil {
			return "", fmt.Errorf("%w; set QUEUECONFORM_CACHE to a folder for builds", err)
		}
		dir = filepath.Join(dir, "queueconform")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", fmt.Errorf("cannot use the cache: %w", err)
	}
	return filepath.Abs(dir)
}

// cached returns an entry of the cache, and fills it first if it is missing. An
// entry appears by a rename, so it is whole or absent, and runs need no lock to share it.
func cached(name string, fill func(dir string) error) (string, error) {
	root, err := cacheDir()
	if err != nil {
		return "", err
	}
	entry := filepath.Join(root, name)
	if isDir(entry) {
		return entry, nil
	}
	draft, err := os.MkdirTemp(root, "draft-")
	if err != nil {
		return "", fmt.Errorf("cannot use the cache: %w", err)
	}
	if err = fill(draft); err == nil {
		if err = os.Rename(draft, entry); isDir(entry) {
			err = nil // Another run got there first.
		}
	}
	return entry, errors.Join(err, os.RemoveAll(draft))
}

// unpackSuite returns a folder that holds the library.
func unpackSuite() (string, error) {
	suite, err := suiteFiles()
	if err != nil {
		return "", err
	}
	return cached("suite-"+digest(suite), suite.write)
}
