package build

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"
)

func TestAFailedOrConcurrentFillLeavesNoPartialCacheEntry(t *testing.T) {
	t.Setenv("QUEUECONFORM_CACHE", t.TempDir())
	c := must(openCache())
	if _, err := c.entry("entry", "whole", func(dir string) error { return errors.Join(files{"half": ""}.write(dir), errors.New("failed")) }); err == nil {
		t.Error("the failure was swallowed")
	}
	var runs, filling sync.WaitGroup
	filling.Add(2)
	for range 2 {
		runs.Go(func() {
			_, err := c.entry("entry", "whole", func(dir string) error {
				filling.Done()
				filling.Wait()
				return files{"whole": ""}.write(dir)
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if left, _ := filepath.Glob(filepath.Join(string(c), "*", "*")); !slices.Equal(left, []string{filepath.Join(string(c), "entry", "whole")}) {
		t.Errorf("the cache holds %q", left)
	}
}

func TestAnEntryIsFilledAgainOnlyIfItsFileIsGone(t *testing.T) {
	t.Setenv("QUEUECONFORM_CACHE", t.TempDir())
	c, fills := must(openCache()), 0
	fill := func(dir string) error {
		fills++
		return files{"binary": "", "go.mod": ""}.write(dir)
	}
	must(c.entry("entry", "binary", fill))
	if err := os.Remove(filepath.Join(must(c.entry("entry", "binary", fill)), "binary")); err != nil || fills != 1 {
		t.Fatal(err, fills)
	}
	if _, err := os.Stat(filepath.Join(must(c.entry("entry", "binary", fill)), "binary")); err != nil || fills != 2 {
		t.Error(err, fills)
	}
}

func TestOnlyUnusedBuildsAreDeleted(t *testing.T) {
	t.Setenv("QUEUECONFORM_CACHE", t.TempDir())
	c, fill := must(openCache()), files{"binary": ""}.write
	const unused, used = buildsFolder + "/unused", buildsFolder + "/used"
	for _, name := range []string{unused, used, "suite"} {
		if err := os.Chtimes(must(c.entry(name, "binary", fill)), time.Time{}, time.Now().Add(-2*maxIdle)); err != nil {
			t.Fatal(err)
		}
	}
	must(c.entry(used, "binary", fill))
	c.deleteOldBuilds()
	for name, want := range map[string]bool{unused: false, used: true, "suite": true} {
		if got := isDir(filepath.Join(string(c), name)); got != want {
			t.Errorf("%s exists: %t", name, got)
		}
	}
}
