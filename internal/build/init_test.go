package build

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// tree writes files into a new folder.
func tree(t *testing.T, f files) string {
	t.Helper()
	dir := t.TempDir()
	if err := f.write(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestInitJoinsThePackageThatGoSees(t *testing.T) {
	const generator = "//go:build ignore\n\npackage main\n"
	for name, c := range map[string]struct {
		tree files
		want string
	}{
		"no folder":           {nil, "conformance"},
		"a generator":         {files{"q/a.go": generator, "q/q.go": "package queue"}, "queue_test"},
		"a generator in CRLF": {files{"q/a.go": withCRLF(generator), "q/q.go": "package queue"}, "queue_test"},
		"only a generator":    {files{"q/a.go": generator}, "conformance"},
		"a list of tools":     {files{"q/a.go": "//go:build tools\n\npackage tools", "q/q.go": "package queue"}, "queue_test"},
		"files that go hides": {files{"q/_a.go": "package old", "q/.a.go": "package old", "q/q.go": "package queue"}, "queue_test"},
		"another system":      {files{"q/a.go": generator, "q/q_plan9.go": "package queue"}, "queue_test"},
		"only tests":          {files{"q/q_test.go": "package queue_test"}, "queue_test"},
		"a command":           {files{"q/q.go": "package main"}, "main_test"},
	} {
		if got := packageIn(filepath.Join(tree(t, c.tree), "q")); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestInitKeepsOnlyTheFileThatIsYours(t *testing.T) {
	adapter := files{"conform_test.go": "package conformance", "server_test.go": "package conformance"}
	dir := tree(t, files{"conform_test.go": "package mine"})
	placed, kept, err := placeIn(dir, adapter, "conform_test.go")
	if diff := cmp.Diff(files{"conform_server_test.go": "package mine"}, placed); diff != "" || !kept || err != nil {
		t.Errorf("kept %t, %v\n%s", kept, err, diff)
	}
	if _, _, err := placeIn(dir, adapter, ""); err == nil {
		t.Error("a target with no such file overwrote it")
	}
}
