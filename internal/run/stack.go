package run

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file parses the stacks that the runtime and the race detector print, to find the target's function in them.

// StackFrame is one frame of a stack.
type StackFrame struct {
	Package, Function string
	File              string
	Line              int
	// Creator is true for the "created by" frame: the function that started the goroutine.
	Creator bool
}

var (
	// functionLine matches the first line of a frame: "pkg.Func(args)" or "created by pkg.Func in goroutine 6".
	functionLine = regexp.MustCompile(`^ *(created by )?((?:[\w.%~+-]+/)*[\w%~+-]+)\.(.+?)(?:\([^()]*\)| in goroutine \d+)?$`)
	fileLine     = regexp.MustCompile(`^\s+(\S.*):(\d+)(?: |$)`)
)

// ParseStack returns the frames of a printed stack, innermost first.
func ParseStack(stack string) (calls []StackFrame) {
	lines := strings.Split(stack, "\n")
	for i := 1; i < len(lines); i++ {
		file := fileLine.FindStringSubmatch(lines[i])
		if file == nil {
			continue
		}
		if function := functionLine.FindStringSubmatch(lines[i-1]); function != nil {
			line, _ := strconv.Atoi(file[2]) // The pattern admits only digits.
			calls = append(calls, StackFrame{Package: function[2], Function: function[3], File: file[1], Line: line, Creator: function[1] != ""})
		}
	}
	return calls
}

// decoration matches the parts of a function name that vary with the compiler: type arguments, "(*" and ")", and closure numbers.
var decoration = regexp.MustCompile(`\[.*\]|\.(func|gowrap|deferwrap)\d.*|-(range\d+|fm).*|[^\w.]`)

// Name returns the function's name as findings show it, such as "Queue.Add". It is "" for the zero StackFrame.
func (c StackFrame) Name() string { return decoration.ReplaceAllString(c.Function, "") }

// Position returns the file name and line, such as "queue.go:12". It is "" for the zero StackFrame.
func (c StackFrame) Position() string {
	if c.File == "" {
		return ""
	}
	return path.Base(c.File) + ":" + strconv.Itoa(c.Line)
}

func (c StackFrame) isUnder(roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return c.Package == root || strings.HasPrefix(c.Package, root+"/") })
}

// standardRoots lists the standard library's top folders. Testing for a dot in the path would not do: a module may have none.
var standardRoots = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug embed encoding
	errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp
	runtime slices sort strconv strings structs sync syscall testing text time unicode unique vendor weak`)

// libraryRoots lists common libraries, which are never the target. client-go is missing because its work queue is a target.
var libraryRoots = strings.Fields(`github.com/go-logr github.com/google/go-cmp github.com/prometheus go.opentelemetry.io
	go.uber.org/zap golang.org/x k8s.io/api k8s.io/apimachinery k8s.io/component-base k8s.io/klog k8s.io/utils`)

// IsStandard reports whether the function is in the standard library.
func (c StackFrame) IsStandard() bool { return c.isUnder(standardRoots...) }

// IsShared reports whether the function is in a library that any code may call, the standard library included.
func (c StackFrame) IsShared() bool { return c.IsStandard() || c.isUnder(libraryRoots...) }

// SuiteModule is the path of the suite's module.
const SuiteModule = "github.com/queueconform/queueconform"

// IsSuite reports whether the function is the suite's. The queue and adapters in its module, and _test packages, are not.
func (c StackFrame) IsSuite() bool {
	return c.isUnder(SuiteModule+"/internal", SuiteModule+"/model", SuiteModule+"/trace", SuiteModule+"/target") &&
		!strings.HasSuffix(c.Package, "_test")
}

// IsTarget reports whether the function belongs to the target or its adapter.
func (c StackFrame) IsTarget() bool { return !c.IsShared() && !c.IsSuite() }

// targetFrame returns the target's innermost frame, which may be the "created by" frame. If the target has no frame, it returns the
// innermost frame of a library outside the standard library, or else the zero StackFrame.
func targetFrame(calls []StackFrame) StackFrame {
	isLibrary := func(c StackFrame) bool { return c.IsShared() && !c.IsStandard() }
	for _, wanted := range []func(StackFrame) bool{StackFrame.IsTarget, isLibrary} {
		if i := slices.IndexFunc(calls, wanted); i >= 0 {
			return calls[i]
		}
	}
	return StackFrame{}
}

// FrameOfPanic returns the target's frame in which a goroutine panicked, given the goroutine's stack. If a deferred function
// panicked again, as apimachinery's HandleCrash does, the frame is that of the first panic.
func FrameOfPanic(stack string) StackFrame {
	if at := strings.LastIndex(stack, "\npanic("); at >= 0 {
		stack = stack[at:]
	}
	return targetFrame(ParseStack(stack))
}

// commonFrames returns the outer frames that two stacks of one goroutine share. It compares functions and ignores line numbers.
func commonFrames(a, b []StackFrame) []StackFrame {
	i, j := len(a), len(b)
	for i > 0 && j > 0 && a[i-1].Package == b[j-1].Package && a[i-1].Function == b[j-1].Function {
		i, j = i-1, j-1
	}
	return a[i:]
}
