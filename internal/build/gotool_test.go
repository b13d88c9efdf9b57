//go:build unix

package build

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// fakeGo puts a shell script named go first on PATH. The script can wait on $HELD, a file that exists until the test ends.
func fakeGo(t *testing.T, script string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "go"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HELD", filepath.Join(dir, "go"))
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

const linger = `while [ -e "$HELD" ]; do sleep 0.1; done`

func TestGoCannotHangABuild(t *testing.T) {
	t.Run("go prints nothing and ignores interrupts", func(t *testing.T) {
		fakeGo(t, "trap '' INT; "+linger)
		if _, err := (goTool{}).runWithin(t.Context(), time.Second/4, "test"); !strings.Contains(fmt.Sprint(err), "timed out after 250ms") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("a child of go keeps its output open", func(t *testing.T) {
		fakeGo(t, linger+" & echo answer")
		if out, err := (goTool{}).run(t.Context(), "env"); out != "answer" || err != nil {
			t.Errorf("got %q, %v", out, err)
		}
	})
}

func TestAFailedBuildShowsGosOutputAndWhatToDo(t *testing.T) {
	const failsToCompile = `[ "$1" = test ] || exit 0; echo "go: downloading x" >&2; seq 100 >&2; exit 1`
	for _, c := range []struct{ target, script, want string }{
		{"impl", failsToCompile, "go test failed (exit status 1):\n1\n2\n"},
		{"impl", failsToCompile, "\n30\n(60 more lines)\n91\n"},
		{"impl", failsToCompile, "\n100\na build needs Go 1.25 or newer"},
		{"impl", `[ "$1" != test ] || kill -KILL $$`, "(signal: killed):\na build needs"},
		{"impl", "echo no GOROOT >&2; exit 2", "no GOROOT\nfix the Go installation"},
		{".", failsToCompile, "100\nfix the error above, so that go test -c succeeds"},
		{".", "echo no go.mod >&2; exit 1", "no go.mod\nfix the error above"},
		{"kube@v1.37.2", `[ "$1" = env ] && exit; echo 'requires go >= 1.27.0 (running go 1.26.8; x)' >&2; exit 1`, "put GOTOOLCHAIN=go1.27.0"},
		{"kube@v1.37.2", `[ "$1" = env ] && exit; echo 'requires go >= 1.27 (running go 1.26.8; x)' >&2; exit 1`, "put GOTOOLCHAIN=go1.27.0,"},
		{"kueue@v0.17.8", `[ "$1" = env ] && exit; printf '%s' '{"Error": "one\ntwo"}'; exit 1`, "one\ntwo\nis it a published version"},
	} {
		t.Run(c.target, func(t *testing.T) {
			fakeGo(t, c.script)
			t.Setenv("QUEUECONFORM_CACHE", t.TempDir())
			_, err := Build(t.Context(), must(Parse(c.target)), Options{Scratch: t.TempDir(), Slow: func(string) {}})
			if !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("got %q, want %q", err, c.want)
			}
		})
	}
}

func TestAnInterruptedGoCommandGetsNoAdvice(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := (goTool{}).settings(ctx, "GOOS"); fmt.Sprint(err) != "interrupted" {
		t.Errorf("got %v", err)
	}
}
