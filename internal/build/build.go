// Package build turns the name of a target into a Go test binary.
//
// The root module never requires the projects that it checks. For those this package writes
// a throwaway module, from the sources embedded in conform and the manifest beside each adapter.
package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/mod/semver"
)

// Options say how to build.
type Options struct {
	// Race adds the race detector, Cover statement coverage, and Fuzz the fuzzer's instrumentation.
	Race, Cover, Fuzz bool
	// KubeVersion overrides the version that is detected in a checkout.
	KubeVersion string
	// Scratch is a folder for builds that are not cached.
	Scratch string
	// Slow is called before a build that is not in the cache, with how long it may take.
	Slow func(estimate string)
	// Note is called with what the user should know of the code that goes into a build.
	Note func(text string)
}

// Binary is a built target.
type Binary struct {
	// Dir is the folder to run it in. Empty is any.
	Path, Dir string
	// QueuePackage is the import path that Options.Cover covers, and QueueDir its source.
	QueuePackage, QueueDir string
	// Unmodelled matches, as FILE:FUNCTION, the functions there that serve only features which the model lacks. It may be nil.
	Unmodelled *regexp.Regexp
}

const queueDirFile = "queue-dir"

func binaryIn(dir string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "target.test.exe")
	}
	return filepath.Join(dir, "target.test")
}

// Build builds a target. A release is built once. A checkout or a package is
// built every time, which Go's own cache makes incremental.
func Build(ctx context.Context, spec Spec, opts Options) (Binary, error) {
	if spec.target == nil {
		return buildPackage(ctx, spec, opts)
	}
	toolchain, err := isolated(os.TempDir()).run(ctx, "env", "GOVERSION", "GOOS", "GOARCH")
	if err != nil {
		return Binary{}, err
	}
	fill := func(dir string) error { return buildModule(ctx, dir, spec, opts) }
	var dir string
	if spec.Path != "" {
		if dir, err = os.MkdirTemp(opts.Scratch, "module"); err == nil {
			err = fill(dir)
		}
	} else {
		var key string
		if key, err = cacheKey(spec, opts, toolchain); err == nil {
			dir, err = cached(spec.Name+"-"+key, fill)
		}
	}
	if err != nil {
		return Binary{}, err
	}
	queueDir, err := os.ReadFile(filepath.Join(dir, queueDirFile))
	return Binary{Path: binaryIn(dir), QueuePackage: spec.target.Queue, QueueDir: string(queueDir), Unmodelled: spec.target.Unmodelled}, err
}

// cacheKey covers all that goes into the binary of a release.
func cacheKey(spec Spec, opts Options, toolchain string) (string, error) {
	sources, err := embedded(func(name string) bool { return !isTest(name) || strings.HasPrefix(name, "adapters/") })
	return digest(sources, append(opts.flags(spec.target.Queue), toolchain)...), err
}

func (o Options) flags(queuePackage string) []string {
	flags := []string{"test", "-c", "-vet=off", "-ldflags=-s -w"}
	if o.Race {
		flags = append(flags, "-race")
	}
	if o.Cover {
		flags = append(flags, "-cover", "-coverpkg="+queuePackage)
	}
	if o.Fuzz {
		// What -fuzz does to every package, for the two that should guide the fuzzer.
		flags = append(flags, "-gcflags="+queuePackage+"=-d=libfuzzer", "-gcflags="+suiteModule+"/model=-d=libfuzzer")
	}
	return flags
}

func buildModule(ctx context.Context, dir string, spec Spec, opts Options) error {
	opts.Slow(spec.target.BuildTime)
	h, err := resolve(ctx, spec, opts.KubeVersion)
	if err != nil {
		return err
	}
	adapter, err := adapterFiles(spec.target, h.tags)
	if err != nil {
		return err
	}
	if adapter["go.mod"], err = h.format(); err != nil {
		return err
	}
	if sums, err := os.ReadFile(filepath.Join(spec.Path, "go.sum")); err == nil && spec.Path != "" {
		adapter["go.sum"] = string(sums)
	}
	if err := adapter.write(dir); err != nil {
		return err
	}
	g, queuePackage := isolated(dir), spec.target.Queue
	if _, err := g.run(ctx, append(opts.flags(queuePackage), "-o", binaryIn(dir), ".")...); err != nil {
		if spec.Path != "" && ctx.Err() == nil {
			err = fmt.Errorf("%w\nif the checkout is not %s, give --kube-version; if it has changed the queue's API, see conform init", err, semver.MajorMinor(h.version))
		}
		return err
	}
	queueDir, err := g.run(ctx, "list", "-f", "{{.Dir}}", queuePackage)
	return errors.Join(err, files{queueDirFile: queueDir}.write(dir))
}

// buildPackage builds the user's own tests, in their module and with their settings.
func buildPackage(ctx context.Context, spec Spec, opts Options) (b Binary, err error) {
	opts.Slow("compiling its tests")
	g := goTool{dir: spec.Path}
	out, err := g.run(ctx, "list", "-f", "{{.ImportPath}}\n{{.Dir}}", ".")
	if err != nil {
		return b, err
	}
	b.QueuePackage, b.Dir, _ = strings.Cut(out, "\n")
	dir, err := os.MkdirTemp(opts.Scratch, "package")
	if err != nil {
		return b, err
	}
	b.Path, b.QueueDir = binaryIn(dir), b.Dir
	// The queue may be in any package, so a fuzz build instruments them all.
	flags := Options{Race: opts.Race, Cover: opts.Cover}.flags(b.QueuePackage)
	if opts.Fuzz {
		flags = append(flags, "-fuzz=.")
	}
	if _, err := g.run(ctx, append(flags, "-o", b.Path, ".")...); err != nil {
		return b, err
	}
	if _, err := os.Stat(b.Path); err != nil {
		return b, ErrNoTest
	}
	return b, nil
}

// ErrNoTest says that a package does not use the library.
var ErrNoTest = errors.New("no test in the package calls props.Check or fuzz.Run; add to a _test.go file:\n" +
	"\tfunc TestConform(t *testing.T) { props.Check(t, target.Target{New: newAdapter}) }")
