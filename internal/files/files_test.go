package files_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/files"
)

func TestFindFollowsLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"root/a.trace", "root/b.txt", "root/skipped/c.trace", "elsewhere/d.trace"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	for link, to := range map[string]string{
		"link": "root", "root/loop": ".", "root/broken": "nowhere", "root/more.trace": "../elsewhere", "root/twice": "../elsewhere",
	} {
		if err := os.Symlink(to, link); err != nil {
			t.Skip(err)
		}
	}
	got, err := files.Find("link", "*.trace", "skipped")
	if diff := cmp.Diff([]string{"link/a.trace", "link/more.trace/d.trace"}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
