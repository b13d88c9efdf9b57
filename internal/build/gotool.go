package build

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	goversion "go/version"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/module"
)

// The go command can wait forever for an unresponsive proxy or a held lock, so conform sets time limits.
const (
	queryLimit = 10 * time.Minute
	buildLimit = 2 * time.Hour
	// exitDelay is how long go has to exit after an interrupt, and how long its children may keep its output open.
	exitDelay = time.Second
)

// goTool runs the go command in one folder.
type goTool struct {
	dir string
	// command is the path of the go binary, or "" for the go on PATH.
	command string
	env     []string
	// flags are inserted after the subcommand, such as "build".
	flags   []string
	overlay map[string]string
}

// overlaid returns a goTool whose overlay also has the given replacements. It writes the overlay file into dir.
func (g goTool) overlaid(more map[string]string, dir string) (goTool, error) {
	const name = "overlay.json"
	all := map[string]string{}
	maps.Copy(all, g.overlay)
	maps.Copy(all, more)
	text, err := json.Marshal(struct{ Replace map[string]string }{all})
	g.overlay, g.flags = all, []string{"-overlay=" + filepath.Join(dir, name)}
	return g, errors.Join(err, files{name: string(text)}.write(dir))
}

// isolated returns a goTool that ignores the user's workspace, vendoring and GOFLAGS. The given flags become its GOFLAGS.
func isolated(dir string, flags ...string) goTool {
	goflags := strings.Join(append([]string{"-mod=mod", "-buildvcs=false"}, flags...), " ")
	return goTool{dir: dir, env: []string{"GO111MODULE=on", "GOWORK=off", "GOFLAGS=" + goflags}}
}

// localGo returns a goTool for reading go's settings in a folder. It never switches toolchain, whatever the folder's go.mod says.
func localGo(dir string) goTool { return goTool{dir: dir, env: []string{"GOTOOLCHAIN=local"}} }

// goFailure is the error of a go command that started and then failed.
type goFailure struct{ command, cause, output string }

func (f *goFailure) Error() string {
	return strings.TrimSpace(fmt.Sprintf("go %s failed (%s):\n%s", f.command, f.cause, f.output))
}

var goTooOld = regexp.MustCompile(`requires go >= (\S+) \(running go ([^;)]+)`)

// advise appends advice to a goFailure. It returns any other error unchanged.
func advise(err error, advice string) error {
	var failure *goFailure
	if !errors.As(err, &failure) {
		return err
	}
	if versions := goTooOld.FindStringSubmatch(failure.output); versions != nil {
		advice = fmt.Sprintf("this needs Go %[1]s or newer, and yours is %[2]s; install one from https://go.dev/dl,\n"+
			"or have go fetch it: put GOTOOLCHAIN=%[3]s, or a later patch, before the command", versions[1], versions[2], firstToolchain(versions[1]))
	}
	return fmt.Errorf("%w\n%s", err, advice)
}

// firstToolchain returns the first toolchain for a go line. A language version such as go1.27 is not a valid toolchain name.
func firstToolchain(version string) string {
	name := "go" + version
	if name == goversion.Lang(name) {
		return name + ".0"
	}
	return name
}

// run runs a go command that compiles nothing, and returns its standard output.
func (g goTool) run(ctx context.Context, args ...string) (string, error) {
	return g.runWithin(ctx, queryLimit, args...)
}

func (g goTool) runWithin(ctx context.Context, limit time.Duration, args ...string) (string, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := exec.CommandContext(limited, cmp.Or(g.command, "go"), slices.Concat(args[:1], g.flags, args[1:])...)
	cmd.Dir = g.dir
	cmd.Env = append(cmd.Environ(), g.env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = exitDelay
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return strings.TrimSpace(stdout.String()), nil
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("this needs the Go toolchain, and there is no go on PATH; see https://go.dev/doc/install")
	case ctx.Err() != nil:
		return "", errors.New("interrupted")
	case limited.Err() != nil:
		return "", &goFailure{args[0], fmt.Sprintf("timed out after %s; run again to continue from where it stopped", limit), abridge(stderr.String())}
	default:
		return stdout.String(), &goFailure{args[0], err.Error(), abridge(stderr.String())}
	}
}

// abridge returns the first and last lines of go's error output. It drops the progress lines, unless there is nothing else.
func abridge(output string) string {
	const head, tail = 30, 10
	lines := strings.Split(strings.TrimSpace(output), "\n")
	isProgress := func(line string) bool {
		return strings.HasPrefix(line, "go: downloading ") || strings.HasPrefix(line, "go: finding ")
	}
	last := lines[len(lines)-1]
	lines = slices.DeleteFunc(lines, isProgress)
	switch n := len(lines); {
	case n == 0:
		return last
	case n > head+tail:
		lines = slices.Replace(lines, head, n-tail, fmt.Sprintf("(%d more lines)", n-head-tail))
	}
	return strings.Join(lines, "\n")
}

// download fetches a module, and returns its folder and its go.mod.
func (g goTool) download(ctx context.Context, v module.Version) (dir string, mod goMod, err error) {
	out, err := g.run(ctx, "mod", "download", "-json", v.String())
	var result struct{ Dir, GoMod, Error string }
	var failure *goFailure
	if json.Unmarshal([]byte(out), &result) == nil && errors.As(err, &failure) {
		// With -json, go puts its error message in the JSON output.
		failure.output = abridge(failure.output + "\n" + result.Error)
	}
	if err != nil {
		return "", goMod{}, advise(fmt.Errorf("cannot download %s %s: %w", v.Path, v.Version, err), "is it a published version, and can go reach GOPROXY?")
	}
	mod, err = readGoMod(result.GoMod)
	return result.Dir, mod, err
}

// settings returns the values of some go env variables, one per line, even if GOFLAGS contains -json.
func (g goTool) settings(ctx context.Context, names ...string) (string, error) {
	g.flags = nil // go env does not accept build flags.
	out, err := g.run(ctx, append([]string{"env", "-json=false"}, names...)...)
	return out, advise(err, "fix the Go installation or its settings, so that go env works in "+g.dir)
}

// Cgo reports whether cgo is enabled and a C compiler is installed, which the race detector needs.
func Cgo(ctx context.Context) (bool, error) {
	out, err := isolated(os.TempDir()).settings(ctx, "CGO_ENABLED", "CC")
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
