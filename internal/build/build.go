// Package build turns the name of a target into a Go test binary.
//
// The suite's own module does not require the projects that it checks. So for such a project this package writes a temporary Go
// module, the host, from the sources embedded in conform and the list of targets in adapters/targets.yaml.
package build

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/mod/semver"
)

// Options say how to build a target.
type Options struct {
	// Race adds the race detector, Cover statement coverage, and Fuzz the fuzzer's instrumentation.
	Race, Cover, Fuzz bool
	// Yields adds the yield points at which concurrent steps take turns.
	Yields bool
	// Overlay is a file for go's -overlay flag. It is used only together with Yields.
	Overlay string
	// KubeVersion overrides the version that is detected in a checkout.
	KubeVersion string
	// Scratch is a folder for builds that are not cached.
	Scratch string
	// Slow is called before a build that is not cached, with an estimate of how long it takes.
	Slow func(estimate string)
	// Note is called with each warning or remark for the user, such as that vendored modules are used.
	Note func(text string)
}

// Binary is a built target.
type Binary struct {
	// Dir is the folder in which to run the binary at Path. If it is empty, any folder will do.
	Path, Dir string
	// Target and Version identify the release, as in "kube" and "v1.37.2". Both are empty for a user's package.
	Target, Version string
	// Measured is the pattern for the packages that Options.Cover measures.
	Measured string
	// Unmodelled, if not nil, matches FILE:FUNCTION for the functions whose features the model does not cover. With Cover,
	// QueueDir then holds their source.
	Unmodelled *regexp.Regexp
	QueueDir   string
}

// queueCopy is the folder, next to a binary, with a copy of the package that --cover measures. The original source may be edited,
// or removed from Go's cache, before the coverage report reads it.
const queueCopy = "queue"

func binaryIn(dir string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(dir, "target.test.exe")
	}
	return filepath.Join(dir, "target.test")
}

// Build builds a target. A release is built once and cached. A checkout or a package is rebuilt, incrementally, every time.
func Build(ctx context.Context, spec Spec, opts Options) (Binary, error) {
	if spec.target == nil {
		return buildPackage(ctx, spec, opts)
	}
	build := buildRelease
	if spec.Path != "" {
		build = buildCheckout
	}
	dir, err := build(ctx, spec, opts)
	if err != nil {
		return Binary{}, err
	}
	version := spec.Version
	if spec.Path != "" {
		h, err := checkoutHost(ctx, isolated(os.TempDir()), spec, opts.KubeVersion)
		if version = h.oldestPatch; err != nil {
			return Binary{}, err
		}
	}
	b := Binary{Path: binaryIn(dir), Target: spec.target.Name, Version: version, Measured: spec.target.Measured}
	if spec.target.Measured == spec.target.Queue {
		b.QueueDir, b.Unmodelled = filepath.Join(dir, queueCopy), spec.target.Unmodelled
	}
	return b, nil
}

func buildCheckout(ctx context.Context, spec Spec, opts Options) (string, error) {
	dir, err := os.MkdirTemp(opts.Scratch, "module")
	if err != nil {
		return "", err
	}
	return dir, buildModule(ctx, dir, spec, opts)
}

func buildRelease(ctx context.Context, spec Spec, opts Options) (string, error) {
	if spec.Version != "" {
		for _, warning := range spec.target.warnings(spec.Version) {
			opts.Note("warning: " + warning)
		}
	}
	toolchain, err := isolated(os.TempDir()).settings(ctx, "GOVERSION", "GOOS", "GOARCH")
	if err != nil {
		return "", err
	}
	key, err := cacheKey(spec, opts, toolchain)
	if err != nil {
		return "", err
	}
	c, err := openCache()
	if err != nil {
		return "", err
	}
	defer c.deleteOldBuilds()
	return c.entry(filepath.Join(buildsFolder, spec.Name+"-"+key), binaryIn(""), func(dir string) error { return buildModule(ctx, dir, spec, opts) })
}

// cacheKey hashes everything that affects the binary of a release.
func cacheKey(spec Spec, opts Options, toolchain string) (string, error) {
	sources, err := embedded(func(name string) bool { return !isTest(name) || path.Base(name) == testFile })
	return digest(sources, append(opts.flags(spec.target.Measured, "", nil), toolchain, syncHooks, runtimeHook)...), err
}

func (o Options) flags(measured, mainModule string, user goFlags) []string {
	link := strings.TrimSpace("-ldflags=-s -w " + user.linker())
	if o.Yields {
		link += " " + yieldsFlag(mainModule)
	}
	flags := []string{"test", "-c", "-vet=off", link}
	if o.Race {
		flags = append(flags, "-race")
	}
	if o.Cover {
		flags = append(flags, "-cover", "-coverpkg="+measured)
	}
	if o.Fuzz {
		// Instrument only the packages that should guide the fuzzer. The -fuzz flag would instrument every package.
		for _, pkg := range []string{measured, suiteModule + "/model", suiteModule + "/model/keys"} {
			flags = append(flags, "-gcflags="+pkg+"=-d=libfuzzer")
		}
	}
	return flags
}

func buildModule(ctx context.Context, dir string, spec Spec, opts Options) error {
	opts.Slow(spec.target.BuildTime)
	h, err := resolve(ctx, spec, opts.KubeVersion)
	if err != nil {
		return err
	}
	adapter := files{}
	if adapter[testFile], err = spec.target.testFor(h.adapter, hostModule); err != nil {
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
	for _, warning := range h.warnings {
		opts.Note("warning: " + warning)
	}
	g, err := h.tool(dir)
	if err != nil {
		return err
	}
	if len(h.vendor.modules) > 0 {
		if g, err = useVendor(ctx, g, h, adapter["go.sum"], opts.Note); err != nil {
			return err
		}
	}
	if g, err = g.withYields(ctx, opts); err != nil {
		return err
	}
	_, err = g.runWithin(ctx, buildLimit, append(opts.flags(spec.target.Measured, "", h.flags), "-o", binaryIn(dir), ".")...)
	if err == nil && opts.Cover {
		err = copyQueue(ctx, g, spec.target.Queue)
	}
	return advise(err, adviceFor(spec, h))
}

func copyQueue(ctx context.Context, g goTool, queuePackage string) error {
	out, err := g.run(ctx, "list", "-f", `{{.Dir}}{{range .GoFiles}}{{"\n"}}{{.}}{{end}}`, queuePackage)
	if err != nil {
		return err
	}
	lines, sources := strings.Split(out, "\n"), files{}
	for _, name := range lines[1:] {
		text, err := os.ReadFile(filepath.Join(lines[0], name))
		if err != nil {
			return err
		}
		sources[name] = string(text)
	}
	return sources.write(filepath.Join(g.dir, queueCopy))
}

// adviceFor tells the user what to do when a release or a checkout fails to build.
func adviceFor(spec Spec, h host) string {
	needs := fmt.Sprintf("a build needs Go %s or newer, free disk and memory, and GOPROXY for the modules that go has not fetched yet", h.goVersion)
	if spec.Path == "" {
		return needs + "; fix the error above, and run again"
	}
	return fmt.Sprintf("%s\nif the checkout is not %s, give --kube-version; if it has changed the queue's API, see conform init --copy", needs, semver.MajorMinor(h.version))
}

// buildPackage builds the user's own tests, in their module and with their settings.
func buildPackage(ctx context.Context, spec Spec, opts Options) (b Binary, err error) {
	opts.Slow("compiling its tests")
	g := goTool{dir: spec.Path}
	advice := fmt.Sprintf("fix the error above, so that go test -c succeeds in %s", spec.Path)
	out, err := g.runWithin(ctx, buildLimit, "list", "-f", "{{with .Module}}{{.Path}}{{else}}{{.ImportPath}}{{end}} {{if .GoFiles}}{{.ImportPath}}{{else}}-{{end}} {{.Dir}}", ".")
	if err != nil {
		return b, advise(err, advice)
	}
	mainModule, out, _ := strings.Cut(out, " ")
	b.Measured, b.Dir, _ = strings.Cut(out, " ")
	// A package that holds only tests, as for a plugin, checks the other packages of its module.
	onlyTests := b.Measured == "-"
	if onlyTests {
		b.Measured = mainModule + "/..."
	}
	if err := checkKubernetesAPI(ctx, g); err != nil {
		return b, err
	}
	if g, err = g.withYields(ctx, opts); err != nil {
		return b, err
	}
	dir, err := os.MkdirTemp(opts.Scratch, "package")
	if err != nil {
		return b, err
	}
	b.Path = binaryIn(dir)
	user, err := readGoFlags(ctx, g)
	if err != nil {
		return b, err
	}
	// The queue may be in any package, so a fuzz build instruments them all. For a plugin, that would include all of Kubernetes,
	// whose coverage would drown out the plugin's.
	onlyModule := onlyTests && opts.Fuzz && importsPluginTest(ctx, g)
	flags := Options{Race: opts.Race, Cover: opts.Cover, Yields: opts.Yields, Fuzz: onlyModule}.flags(b.Measured, mainModule, user)
	if opts.Fuzz && !onlyModule {
		flags = append(flags, "-fuzz=.")
	}
	if _, err := g.runWithin(ctx, buildLimit, append(flags, "-o", b.Path, ".")...); err != nil {
		return b, advise(err, advice)
	}
	if _, err := os.Stat(b.Path); err != nil {
		return b, ErrNoTest
	}
	return b, nil
}

func importsPluginTest(ctx context.Context, g goTool) bool {
	imports, _ := g.run(ctx, "list", "-f", "{{.TestImports}} {{.XTestImports}}", ".") // The build reports any error.
	return strings.Contains(imports, "/plugintest")
}

// ErrNoTest means that no test in a package calls props.Check or fuzz.Run.
var ErrNoTest = errors.New("no test in the package calls props.Check or fuzz.Run; add to a _test.go file:\n" +
	"\tfunc TestConform(t *testing.T) { props.Check(t, target.Target{New: newAdapter}) }")
