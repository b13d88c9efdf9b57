package build

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A build gets its yield points from an overlay on the standard library, in which package sync
// calls the hooks of internal/interleave. So the target's source is neither read nor changed.

//go:embed sync.go.txt
var syncHooks string

const runtimeHook = `package runtime

import "unsafe"

func GoroutineAndBubble() (id uint64, bubble uintptr) {
	g := getg()
	return g.goid, uintptr(unsafe.Pointer(g.bubble))
}
`

// plainCalls matches, up to the method's name, the declarations that syncHooks wraps, and
// the calls that no hook may interrupt: those inside an RWMutex and a Pool.
var plainCalls = regexp.MustCompile(`(func \(\w+ \*(?:Mutex|RWMutex|Cond)\) |rw\.w\.|allPoolsMu\.)(R?Lock|R?Unlock|Wait|Signal|Broadcast)\(\)`)

// withYields returns a tool whose builds have yield points, if the options ask for them.
// If this Go's standard library does not take the hooks, it says so and returns g.
func (g goTool) withYields(ctx context.Context, opts Options) (goTool, error) {
	if !opts.Yields {
		return g, nil
	}
	dir, err := os.MkdirTemp(opts.Scratch, "yields")
	if err != nil {
		return g, err
	}
	overlay, err := g.givenOverlay(ctx, opts.Overlay)
	if err != nil {
		return g, err
	}
	hooked, root, err := g.outsideModuleCache(ctx, dir)
	if err != nil {
		return g, err
	}
	sources := files{"sync/hooks.go": syncHooks, "runtime/hooks.go": runtimeHook}
	for _, name := range []string{"sync/mutex.go", "sync/rwmutex.go", "sync/cond.go", "sync/pool.go"} {
		text, _ := os.ReadFile(filepath.Join(root, "src", name)) // The trial below fails if one has moved.
		sources[name] = plainCalls.ReplaceAllString(string(text), "${1}plain${2}()")
	}
	if err := sources.write(dir); err != nil {
		return g, err
	}
	for name := range sources {
		overlay[filepath.Join(root, "src", name)] = filepath.Join(dir, name)
	}
	if hooked, err = hooked.overlaid(overlay, dir); err != nil {
		return g, err
	}
	if _, err := hooked.runWithin(ctx, buildLimit, "build", "sync"); err != nil {
		opts.Note(fmt.Sprintf("this Go takes no yield points: %v", err))
		return g, ctx.Err()
	}
	return hooked, nil
}

// givenOverlay reads the overlay in a file or else in GOFLAGS, since go takes only one.
func (g goTool) givenOverlay(ctx context.Context, file string) (map[string]string, error) {
	flags, err := readGoFlags(ctx, g)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(g.dir)
	if err != nil {
		return nil, err
	}
	return readOverlay(dir, cmp.Or(file, flags.value("overlay")))
}

// outsideModuleCache returns a tool and its GOROOT. go takes no overlay on
// its module cache, so a toolchain that it has downloaded is run through a link.
func (g goTool) outsideModuleCache(ctx context.Context, dir string) (_ goTool, root string, err error) {
	out, err := g.settings(ctx, "GOROOT", "GOMODCACHE")
	root, cache, _ := strings.Cut(out, "\n")
	if err != nil || !strings.HasPrefix(root, cache+string(filepath.Separator)) {
		return g, root, err
	}
	link := filepath.Join(dir, "goroot")
	g.command, g.env = filepath.Join(link, "bin", "go"), append([]string{"GOROOT=" + link, "GOTOOLCHAIN=local"}, g.env...)
	return g, link, os.Symlink(root, link)
}

// yieldsFlag tells the linker whose locks are yield points: those of every project that has an adapter, and of a module.
func yieldsFlag(module string) string {
	prefixes := []string{module}
	for _, m := range manifests() {
		prefixes = append(append(prefixes, m.Queue), m.Callers...)
	}
	return "-X " + suiteModule + "/internal/interleave.targetCode=" + strings.Join(prefixes, ",")
}
