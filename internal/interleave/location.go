package interleave

import (
	"path"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// targetCode is a comma-separated list of the import paths that, with their subpackages, are the target's code. The linker sets it.
var targetCode string

const internalPrefix = "github.com/queueconform/queueconform/internal/"

var (
	targetPrefixes = strings.FieldsFunc(targetCode, func(r rune) bool { return r == ',' })
	// hookPrefixes match the functions that are on the stack between the target's use of a lock and newStop.
	hookPrefixes = []string{internalPrefix + "interleave.", "sync.(*Mutex)", "sync.(*RWMutex)", "sync.(*rlocker)", "sync.(*Cond)", "sync.acquire", "sync.pass"}
)

// functionAt returns the name of the function that holds a return address. The address is just past the call, hence pc-1.
func functionAt(pc uintptr) string { return runtime.FuncForPC(pc - 1).Name() }

func inTarget(function string) bool {
	within := func(prefix string) bool {
		rest, found := strings.CutPrefix(strings.ReplaceAll(function, "%2e", "."), prefix)
		return found && startsWithAny(rest, []string{".", "/", "_test."})
	}
	return slices.ContainsFunc(targetPrefixes, within) && (!strings.HasPrefix(function, internalPrefix) || strings.Contains(function, "_test."))
}

func isHook(function string) bool { return startsWithAny(function, hookPrefixes) }

func startsWithAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// location is a line of the target's code. function has the form "Queue.Pop", and line the form "queue/pop.go:12".
type location struct{ function, line string }

var (
	// decoration matches the parts of a function name that turns leave out: the package, and whatever varies with the compiler.
	decoration = regexp.MustCompile(`^(.*/)?[^.]*\.|\.(func|gowrap|deferwrap)\d.*|-(range\d+|fm).*|\[.*\]|[^\pL\pN_.]`)
	// locations caches the *location of each program counter.
	locations sync.Map
)

func locationOf(pc uintptr) *location {
	if known, ok := locations.Load(pc); ok {
		return known.(*location)
	}
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	folder, file := path.Split(frame.File)
	p := &location{decoration.ReplaceAllString(frame.Function, ""), path.Base(folder) + "/" + file + ":" + strconv.Itoa(frame.Line)}
	locations.Store(pc, p)
	return p
}
