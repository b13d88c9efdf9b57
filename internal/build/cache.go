package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// cache is conform's folder in the user's cache. An entry appears and leaves by a rename, so runs need no lock to share it.
type cache string

// draftPrefix starts the name of an entry that is being filled or removed.
const draftPrefix = "draft-"

func openCache() (cache, error) {
	dir := os.Getenv("QUEUECONFORM_CACHE")
	if dir == "" {
		parent, err := os.UserCacheDir()
		if err != nil {
			return "", unusable(err)
		}
		dir = filepath.Join(parent, "queueconform")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", unusable(err)
	}
	dir, err := filepath.Abs(dir)
	return cache(dir), err
}

func unusable(err error) error {
	return fmt.Errorf("cannot use the cache: %w; set QUEUECONFORM_CACHE to a folder for builds", err)
}

// entry returns a folder of the cache, and fills it first if it is missing or damaged.
// The folder counts as in use until ctx is done.
func (c cache) entry(ctx context.Context, name string, fill func(dir string) error) (string, error) {
	dir := filepath.Join(string(c), name)
	hold(ctx, dir)
	if isWhole(dir) {
		return dir, nil
	}
	draft, err := os.MkdirTemp(string(c), draftPrefix)
	if err != nil {
		return "", unusable(err)
	}
	if err = fill(draft); err == nil {
		err = c.publish(draft, dir)
	}
	return dir, errors.Join(err, os.RemoveAll(draft))
}

// publish makes a draft an entry, unless another run has got there first.
func (c cache) publish(draft, dir string) error {
	if err := seal(draft); err != nil {
		return unusable(err)
	}
	if os.Rename(draft, dir) == nil || isWhole(dir) {
		return nil
	}
	err := errors.Join(c.remove(dir), os.Rename(draft, dir))
	if err != nil && !isWhole(dir) {
		return unusable(err)
	}
	return nil
}

// remove takes a folder out of the cache at one stroke, and then deletes it.
func (c cache) remove(dir string) error {
	bin, err := os.MkdirTemp(string(c), draftPrefix)
	if err != nil {
		return err
	}
	return errors.Join(os.Rename(dir, filepath.Join(bin, removed)), os.RemoveAll(bin))
}

// removed names an entry in the draft where it is deleted.
const removed = "removed"

// FuzzCache returns the folder in which the fuzzer keeps a target's inputs from run to run.
func FuzzCache(folder string) (string, error) {
	c, err := openCache()
	return filepath.Join(string(c), "fuzz", folder), err
}
