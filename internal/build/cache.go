package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// cache is the path of conform's cache folder. Each entry is renamed into place, so several runs can share the cache without a lock.
type cache string

const (
	// buildsFolder holds the built targets. A build that has not been used for maxIdle is deleted.
	buildsFolder = "conform-builds"
	maxIdle      = 30 * 24 * time.Hour
)

func openCache() (cache, error) {
	dir := os.Getenv("QUEUECONFORM_CACHE")
	if dir == "" {
		parent, err := os.UserCacheDir()
		if err != nil {
			return "", unusable(err)
		}
		dir = filepath.Join(parent, "queueconform")
	}
	if err := os.MkdirAll(filepath.Join(dir, buildsFolder), 0o755); err != nil {
		return "", unusable(err)
	}
	dir, err := filepath.Abs(dir)
	return cache(dir), err
}

func unusable(err error) error {
	return fmt.Errorf("cannot use the cache: %w; set QUEUECONFORM_CACHE to a folder for builds", err)
}

// entry returns the path of a folder in the cache. If the folder lacks the file named needed, entry first creates it with fill.
func (c cache) entry(name, needed string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(string(c), name)
	isFilled := func() bool {
		_, err := os.Stat(filepath.Join(dir, needed))
		return err == nil
	}
	if isFilled() {
		_ = os.Chtimes(dir, time.Time{}, time.Now()) // This fails in a read-only cache, where nothing is ever deleted anyway.
		return dir, nil
	}
	draft, err := os.MkdirTemp(filepath.Join(string(c), buildsFolder), "draft")
	if err != nil {
		return "", unusable(err)
	}
	defer func() { _ = os.RemoveAll(draft) }()
	// Another run may have filled the entry in the meantime.
	if err := fill(draft); err != nil || isFilled() {
		return dir, err
	}
	if err := errors.Join(os.RemoveAll(dir), os.Rename(draft, dir)); err != nil && !isFilled() {
		return "", unusable(err)
	}
	return dir, nil
}

// deleteOldBuilds deletes the builds unused for maxIdle. It keeps the copies of the suite, which a go.mod from conform init may
// refer to.
func (c cache) deleteOldBuilds() {
	entries, _ := os.ReadDir(filepath.Join(string(c), buildsFolder))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxIdle {
			_ = os.RemoveAll(filepath.Join(string(c), buildsFolder, entry.Name()))
		}
	}
}

// FuzzCache returns the folder in which the fuzzer keeps a target's inputs from run to run.
func FuzzCache(folder string) (string, error) {
	c, err := openCache()
	return filepath.Join(string(c), "fuzz", folder), err
}
