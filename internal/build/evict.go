package build

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

const (
	// A build leaves the cache when it has gone unused for maxIdle, or when those used since take up maxBytes.
	maxIdle  = 30 * 24 * time.Hour
	maxBytes = 2 << 30
	// A build that was used within the lease stays, since a run may be starting workers from it.
	lease = time.Hour
	// A draft that is older than any build may take was abandoned.
	draftLife = 2 * buildLimit
)

// hold marks an entry as used, now and until ctx is done. The mark is its folder's time of change.
func hold(ctx context.Context, dir string) {
	// The entry may not exist yet, and a cache that cannot be written to loses nothing.
	mark := func() { _ = os.Chtimes(dir, time.Time{}, time.Now()) }
	mark()
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(lease / 6):
				mark()
			}
		}
	}()
}

var (
	buildName = regexp.MustCompile(`-[0-9a-f]{16}$`)
	draftName = regexp.MustCompile(`^` + draftPrefix + `\d+$`)
)

// evict removes old builds and abandoned drafts. What it cannot remove waits for the next run.
//
// It leaves the fuzzer's inputs, and the copies of the suite, which are small and which a go.mod from init may name.
// The user may keep other things in the folder too, so a name alone is never enough.
func (c cache) evict(room int64) {
	entries, _ := os.ReadDir(string(c))
	var builds []string
	for _, entry := range entries {
		switch dir := filepath.Join(string(c), entry.Name()); {
		case draftName.MatchString(entry.Name()) && idle(dir) > draftLife && isDraft(dir):
			_ = os.RemoveAll(dir)
		case buildName.MatchString(entry.Name()) && moduleIn(dir) == hostModule:
			builds = append(builds, dir)
		}
	}
	slices.SortFunc(builds, func(a, b string) int { return lastUse(b).Compare(lastUse(a)) })
	for _, dir := range builds {
		room -= sizeOf(dir)
		if unused := idle(dir); unused > maxIdle || unused > lease && room < 0 {
			_ = c.remove(dir)
		}
	}
}

func lastUse(dir string) time.Time {
	info, err := os.Stat(dir)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func idle(dir string) time.Duration { return time.Since(lastUse(dir)) }

// isDraft reports whether a folder holds nothing, or what conform puts in a draft.
func isDraft(dir string) bool {
	entries, err := os.ReadDir(dir)
	isBare := err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != removed })
	return isBare || slices.Contains([]string{hostModule, suiteModule}, moduleIn(dir))
}

// moduleIn returns the path of the module at the top of a folder, or "".
func moduleIn(dir string) string {
	mod, _ := readGoMod(filepath.Join(dir, "go.mod"))
	return mod.path
}

func sizeOf(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	})
	return size
}
