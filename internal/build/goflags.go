package build

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// goFlags holds the entries of the user's GOFLAGS, each with its quotes.
type goFlags []string

// flagEntry splits GOFLAGS as go does: quotes count only around a whole entry.
var flagEntry = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// readGoFlags asks go env for GOFLAGS, so that a value set with go env -w is included.
func readGoFlags(ctx context.Context, g goTool) (goFlags, error) {
	text, err := g.settings(ctx, "GOFLAGS")
	return flagEntry.FindAllString(text, -1), err
}

func splitFlag(entry string) (name, value string) {
	if quote := entry[:1]; quote == "'" || quote == `"` {
		entry = strings.Trim(entry, quote)
	}
	name, value, _ = strings.Cut(strings.TrimLeft(entry, "-"), "=")
	return name, value
}

// value returns the last value of a flag, or "".
func (f goFlags) value(flag string) string {
	for _, entry := range slices.Backward(f) {
		if name, value := splitFlag(entry); name == flag {
			return value
		}
	}
	return ""
}

// buildFlags are the go flags that mean the same in any module. -mod, -modfile, -overlay and -ldflags are handled separately.
var buildFlags = strings.Fields("tags gcflags asmflags race msan asan toolexec p modcacherw")

// forBuild returns the entries that can be passed unchanged to the build of the host module.
func (f goFlags) forBuild() []string {
	return slices.DeleteFunc(slices.Clone(f), func(entry string) bool {
		name, _ := splitFlag(entry)
		return !slices.Contains(buildFlags, name)
	})
}

// linker returns the value of -ldflags without its package pattern, to append to conform's own: go uses only the last -ldflags.
func (f goFlags) linker() string {
	value := f.value("ldflags")
	if !strings.HasPrefix(value, "-") {
		_, value, _ = strings.Cut(value, "=")
	}
	return value
}

// ignoresVendor reports whether go would build from the module cache even if there is a vendor folder.
func (f goFlags) ignoresVendor() bool { return f.value("mod") == "mod" || f.value("mod") == "readonly" }

// readOverlay reads a file for go's -overlay flag, and resolves relative paths against dir. If file is "", the overlay is empty.
func readOverlay(dir, file string) (map[string]string, error) {
	overlay := map[string]string{}
	if file == "" {
		return overlay, nil
	}
	text, err := os.ReadFile(absolute(dir, file))
	if err != nil {
		return nil, err
	}
	var given struct{ Replace map[string]string }
	if err := json.Unmarshal(text, &given); err != nil {
		return nil, fmt.Errorf("the overlay %s: %w", file, err)
	}
	for original, replacement := range given.Replace {
		if replacement != "" { // An empty replacement deletes the file.
			replacement = absolute(dir, replacement)
		}
		overlay[absolute(dir, original)] = replacement
	}
	return overlay, nil
}
