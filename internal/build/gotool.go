package build

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/mod/module"
)

// goTool runs the go command in one folder.
type goTool struct {
	dir string
	env []string
}

// isolated runs go in a module of conform's own, whatever workspace or vendoring the user has set up.
func isolated(dir string) goTool {
	return goTool{dir, []string{"GOWORK=off", "GOFLAGS=-mod=mod -buildvcs=false"}}
}

func (g goTool) run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = g.dir
	cmd.Env = append(cmd.Environ(), g.env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	switch err := cmd.Run(); {
	case err == nil:
		return strings.TrimSpace(stdout.String()), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("this needs the Go toolchain, and there is no go on PATH; see https://go.dev/doc/install")
	case ctx.Err() != nil:
		return "", errors.New("interrupted")
	default:
		return stdout.String(), fmt.Errorf("go %s failed: %s", args[0], gist(stderr.String()))
	}
}

// gist returns the first lines of go's complaint, without its progress notes.
func gist(output string) string {
	const most = 20
	var lines []string
	for line := range strings.Lines(output) {
		if !strings.HasPrefix(line, "go: downloading ") && !strings.HasPrefix(line, "go: finding ") && len(lines) < most {
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines, ""))
}

// download fetches a module, and returns its go.mod.
func (g goTool) download(ctx context.Context, v module.Version) (goMod, error) {
	out, err := g.run(ctx, "mod", "download", "-json", v.String())
	var result struct{ GoMod, Error string }
	if json.Unmarshal([]byte(out), &result) == nil && result.Error != "" {
		cause, _, _ := strings.Cut(result.Error, "\n")
		return goMod{}, fmt.Errorf("cannot download %s %s; is it a published version, and is the network up? (%s)", v.Path, v.Version, cause)
	}
	if err != nil {
		return goMod{}, err
	}
	return readGoMod(result.GoMod)
}

// Cgo reports whether the toolchain can build the race detector.
func Cgo(ctx context.Context) (bool, error) {
	out, err := isolated(os.TempDir()).run(ctx, "env", "CGO_ENABLED", "CC")
	if err != nil {
		return false, err
	}
	fields := strings.Fields(out)
	if len(fields) < 2 || fields[0] != "1" {
		return false, nil
	}
	_, missing := exec.LookPath(fields[1])
	return missing == nil, nil
}
