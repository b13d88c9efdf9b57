package build

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheCacheHoldsOnlyWholeEntries(t *testing.T) {
	root := t.TempDir()
	if _, err := cache(root).entry(t.Context(), "entry", func(dir string) error { return errors.Join(files{"half": ""}.write(dir), errors.New("failed")) }); err == nil {
		t.Error("the failure was swallowed")
	}
	var runs, filling sync.WaitGroup
	filling.Add(2)
	for range 2 {
		runs.Go(func() {
			_, err := cache(root).entry(t.Context(), "entry", func(dir string) error {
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
	if left, _ := filepath.Glob(filepath.Join(root, "*", "*")); !slices.Equal(left, []string{filepath.Join(root, "entry", sealFile), filepath.Join(root, "entry", "whole")}) {
		t.Errorf("the cache holds %q", left)
	}
}

func TestADamagedEntryIsMadeAgain(t *testing.T) {
	for name, damage := range map[string]func(binary string) error{
		"none":           func(string) error { return nil },
		"missing":        os.Remove,
		"truncated":      func(binary string) error { return os.Truncate(binary, 2) },
		"overwritten":    func(binary string) error { return os.WriteFile(binary, make([]byte, len("program")), 0) },
		"not executable": func(binary string) error { return os.Chmod(binary, 0o644) },
		"no seal":        func(binary string) error { return os.Remove(filepath.Join(filepath.Dir(binary), sealFile)) },
	} {
		c, fills := cache(t.TempDir()), 0
		fill := func(dir string) error {
			fills++
			return os.WriteFile(binaryIn(dir), []byte("program"), 0o755)
		}
		if err := damage(binaryIn(must(c.entry(t.Context(), "entry", fill)))); err != nil {
			t.Fatal(err)
		}
		got := must(os.ReadFile(binaryIn(must(c.entry(t.Context(), "entry", fill)))))
		if string(got) != "program" || (fills == 1) != (name == "none") || len(must(os.ReadDir(string(c)))) != 1 {
			t.Errorf("%s: got %q after %d fills, among %v", name, got, fills, must(os.ReadDir(string(c))))
		}
	}
}

func TestEviction(t *testing.T) {
	const key, day, year = "-0123456789abcdef", 24 * time.Hour, 365 * 24 * time.Hour
	build := files{"go.mod": "module " + hostModule, "target.test": strings.Repeat("x", 1000)}
	folders := []struct {
		name  string
		holds files
		idle  time.Duration
		// staysIn is the least room in which it stays, or -1 if it never does.
		staysIn int64
	}{
		{"in-use" + key, build, time.Minute, 0},
		{"recent" + key, build, day, 2500},
		{"older" + key, build, 2 * day, 3500},
		{"stale" + key, build, 31 * day, -1},
		{"draft-1", build, time.Minute, 0},
		{"draft-2", build, day, -1},
		{"draft-3", nil, day, -1},
		{"draft-4", files{removed + "/target.test": ""}, day, -1},
		{"draft-2024", files{"letter.txt": ""}, year, 0},
		{"theirs" + key, files{"go.mod": "module theirs"}, year, 0},
		{"suite" + key, files{"go.mod": "module " + suiteModule}, year, 0},
		{"fuzz", files{"impl/input": ""}, year, 0},
	}
	for _, room := range []int64{0, 2500, 3500, maxBytes} {
		root := t.TempDir()
		var want []string
		for _, f := range folders {
			dir := filepath.Join(root, f.name)
			if err := errors.Join(os.Mkdir(dir, 0o755), f.holds.write(dir), os.Chtimes(dir, time.Time{}, time.Now().Add(-f.idle))); err != nil {
				t.Fatal(err)
			}
			if 0 <= f.staysIn && f.staysIn <= room {
				want = append(want, dir)
			}
		}
		cache(root).evict(room)
		slices.Sort(want)
		if got := must(filepath.Glob(filepath.Join(root, "*"))); !slices.Equal(got, want) {
			t.Errorf("in %d bytes: got\n%q, want\n%q", room, got, want)
		}
	}
}

func TestABuildStaysAsLongAsARunHoldsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := cache(t.TempDir())
		run, end := context.WithCancel(t.Context())
		defer end()
		dir := must(c.entry(run, "impl-0123456789abcdef", files{"go.mod": "module " + hostModule}.write))
		for _, held := range []bool{true, false} {
			time.Sleep(3*lease + time.Minute)
			c.evict(0)
			if isDir(dir) != held {
				t.Errorf("held: %t, but there: %t", held, !held)
			}
			end()
		}
	})
}
