package run

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/queueconform/queueconform/internal/observation"
)

// relayed is a panic value by which an adapter passes on a crash of another goroutine.
type relayed interface {
	// CrashStack returns the stack of that goroutine, in the format of [debug.Stack].
	CrashStack() string
}

// describePanic must be called by the deferred function that recovered the value, while the stack still shows the panic.
func describePanic(value any) *observation.Crash {
	stack := string(debug.Stack())
	if r, ok := value.(relayed); ok {
		stack = r.CrashStack()
	}
	place := FrameOfPanic(stack)
	return &observation.Crash{What: fmt.Sprint("panic: ", value), Where: place.Name(), Line: place.Position(), Stacks: targetsPart(stack)}
}

// targetsPart cuts from a stack the suite's own calls, which come before and after those of the target.
func targetsPart(stack string) string {
	if _, rest, ok := strings.Cut(stack, "\npanic("); ok {
		stack = "panic(" + rest
	}
	stack, _, _ = strings.Cut(stack, "\n"+SuiteModule+"/internal/")
	return stack
}
