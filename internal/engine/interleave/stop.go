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

// stop is a goroutine that waits for the conductor.
type stop struct {
	goroutine uint64
	what      string
	stack     []uintptr
	// place is nil where the goroutine waits for a lock that is not the target's.
	place *place
	// lock is the one that it is about to take, if any.
	lock, writer lock
	// resume lets it go on. False says that nobody conducts any more.
	resume chan bool

	// thread and point are the conductor's. Point counts the thread's stops in this function.
	thread *thread
	point  int
}

func newStop(what string) *stop {
	const deepest = 64
	stack := make([]uintptr, deepest)
	s := &stop{goroutine: Self(), what: what, stack: stack[:runtime.Callers(2, stack)], resume: make(chan bool)}
	for _, pc := range s.stack {
		switch p := placeOf(pc); {
		case p.ofTarget:
			s.place = p
			return s
		case !p.ofHook && what != atCall:
			return s
		}
	}
	return s
}

// outermost names the goroutine by the first of the target's functions that it entered.
func (s *stop) outermost() string {
	for _, pc := range slices.Backward(s.stack) {
		if p := placeOf(pc); p.ofTarget {
			return p.function
		}
	}
	return ""
}

// place is a line of code.
type place struct {
	// function is spelt as "Queue.Pop", and line as "queue/pop.go:12".
	function, line string
	// ofHook says that it lies between the use of a lock and the making of its stop.
	ofTarget, ofHook bool
}

// targetCode lists, with commas between, how the import paths of the target's code start. The linker sets it.
var targetCode string

const engine = "github.com/queueconform/queueconform/internal/engine/"

var (
	hookCode = []string{engine + "interleave.", "sync.(*Mutex)", "sync.(*RWMutex)", "sync.(*rlocker)", "sync.(*Cond)", "sync.acquire", "sync.pass"}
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
	function := strings.ReplaceAll(frame.Function, "%2e", ".")
	starts := func(prefix string) bool { return prefix != "" && strings.HasPrefix(function, prefix) }
	p := &place{
		ofTarget: slices.ContainsFunc(strings.Split(targetCode, ","), starts) && !starts(engine),
		ofHook:   slices.ContainsFunc(hookCode, starts),
	}
	if p.ofTarget {
		folder, file := path.Split(frame.File)
		p.function, p.line = decoration.ReplaceAllString(frame.Function, ""), path.Base(folder)+"/"+file+":"+strconv.Itoa(frame.Line)
	}
	places.Store(pc, p)
	return p
}
