package build

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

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

// FuzzCache returns the folder in which the fuzzer keeps a target's inputs from run to run.
func FuzzCache(folder string) (string, error) {
	root, err := cacheDir()
	return filepath.Join(root, "fuzz", folder), err
}
