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

// targetCode lists, with commas between, the import paths at and below which the target's code lies. The linker sets it.
var targetCode string

const engine = "github.com/queueconform/queueconform/internal/"

var (
	targetPrefixes = strings.FieldsFunc(targetCode, func(r rune) bool { return r == ',' })
	// hookPrefixes are those of the functions between the use of a lock and the making of its stop.
	hookPrefixes = []string{engine + "interleave.", "sync.(*Mutex)", "sync.(*RWMutex)", "sync.(*rlocker)", "sync.(*Cond)", "sync.acquire", "sync.pass"}
)

// functionAt takes a return address, which lies just past its call.
func functionAt(pc uintptr) string { return runtime.FuncForPC(pc - 1).Name() }

func isTargets(function string) bool {
	within := func(prefix string) bool {
		rest, found := strings.CutPrefix(strings.ReplaceAll(function, "%2e", "."), prefix)
		return found && startsWithAny(rest, []string{".", "/", "_test."})
	}
	return slices.ContainsFunc(targetPrefixes, within) && (!strings.HasPrefix(function, engine) || strings.Contains(function, "_test."))
}

func isHook(function string) bool { return startsWithAny(function, hookPrefixes) }

func startsWithAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// place is a line of the target's code. Its function is spelt as "Queue.Pop", and its line as "queue/pop.go:12".
type place struct{ function, line string }

var (
	// decoration is what a function's name can do without: its package, and what varies with the compiler.
	decoration = regexp.MustCompile(`^(.*/)?[^.]*\.|\.(func|gowrap|deferwrap)\d.*|-(range\d+|fm).*|\[.*\]|[^\pL\pN_.]`)
	// places holds the *place of each program counter.
	places sync.Map
)

func placeOf(pc uintptr) *place {
	if known, ok := places.Load(pc); ok {
		return known.(*place)
	}
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	folder, file := path.Split(frame.File)
	p := &place{decoration.ReplaceAllString(frame.Function, ""), path.Base(folder) + "/" + file + ":" + strconv.Itoa(frame.Line)}
	places.Store(pc, p)
	return p
}
