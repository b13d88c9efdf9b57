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

// Yield points come from an overlay that makes package sync call the hooks of internal/interleave. The target's source is not changed.

//go:embed sync.go.txt
var syncHooks string

const runtimeHook = `package runtime

import "unsafe"

func GoroutineAndBubble() (id uint64, bubble uintptr) {
	g := getg()
	return g.goid, uintptr(unsafe.Pointer(g.bubble))
}
`

// plainCalls matches the method declarations that syncHooks wraps, and the calls inside RWMutex and Pool, which must bypass the
// hooks. Its second group is the method's name.
var plainCalls = regexp.MustCompile(`(func \(\w+ \*(?:Mutex|RWMutex|Cond)\) |rw\.w\.|allPoolsMu\.)(R?Lock|R?Unlock|Wait|Signal|Broadcast)\(\)`)

// withYields returns a goTool whose builds have yield points, if opts.Yields is set. If the hooks do not compile with this Go's
// standard library, it tells the user and returns g.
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
		text, _ := os.ReadFile(filepath.Join(root, "src", name)) // If a file has moved, the trial build below fails.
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
		opts.Note(fmt.Sprintf("cannot add yield points to this version of Go: %v", err))
		return g, ctx.Err()
	}
	return hooked, nil
}

// givenOverlay reads the overlay in file, or else the overlay in GOFLAGS. go accepts only one overlay, so it must be merged with ours.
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

// outsideModuleCache returns a goTool and its GOROOT. go refuses to overlay files in the module cache, so a toolchain that was
// downloaded into that cache is run through a symbolic link.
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

// yieldsFlag returns the linker flag that lists the packages whose locks are yield points: every supported project, and the given
// module.
func yieldsFlag(module string) string {
	prefixes := []string{module}
	for _, m := range manifests() {
		prefixes = append(append(prefixes, m.Queue), m.Callers...)
	}
	return "-X " + suiteModule + "/internal/interleave.targetCode=" + strings.Join(prefixes, ",")
}
