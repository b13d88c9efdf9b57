package usertext_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/usertext"
)

func TestFindFollowsLinksAndSkipsMacOSAttributes(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, path := range []string{"root/a.trace", "root/._a.trace", "root/b.txt", "root/skipped/c.trace", "elsewhere/d.trace"} {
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
	got, err := usertext.FindFiles("link", "*.trace", "skipped")
	if diff := cmp.Diff([]string{"link/a.trace", "link/more.trace/d.trace"}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestReadTextRefusesAHugeFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.json")
	if err := errors.Join(os.WriteFile(path, nil, 0o644), os.Truncate(path, 256<<20+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := usertext.ReadText(path); err == nil || !strings.Contains(err.Error(), "report.json: the file is past the limit of 256 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestReadTextRefusesAnEndlessFile(t *testing.T) {
	const endless = "/dev/zero"
	if _, err := os.Stat(endless); err != nil {
		t.Skip(err)
	}
	if _, err := usertext.ReadTextUpTo(endless, 1<<20); err == nil || !strings.Contains(err.Error(), "past the limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}
