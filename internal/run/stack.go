package run

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file reads the stacks that the runtime and the race detector print,
// and says in which of the target's functions something happened.

// StackFrame is one frame of a stack.
type StackFrame struct {
	Package, Function string
	File              string
	Line              int
	// Creator says that the function started the goroutine, and does not run on it.
	Creator bool
}

var (
	// functionLine matches a function, with its arguments or with the goroutine in which it started another.
	functionLine = regexp.MustCompile(`^ *(created by )?((?:[\w.%~+-]+/)*[\w%~+-]+)\.(.+?)(?:\([^()]*\)| in goroutine \d+)?$`)
	fileLine     = regexp.MustCompile(`^\s+(\S.*):(\d+)(?: |$)`)
)

// ParseStack returns the calls of a stack, the innermost first.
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

// decoration is what varies with the compiler: type arguments, receivers' stars, numbered closures.
var decoration = regexp.MustCompile(`\[.*\]|\.(func|gowrap|deferwrap)\d.*|-(range\d+|fm).*|[^\w.]`)

// Name spells the function as findings do, such as "Queue.Add". It is "" for the zero Call.
func (c StackFrame) Name() string { return decoration.ReplaceAllString(c.Function, "") }

// Position spells the file and line, such as "queue.go:12". It is "" for the zero Call.
func (c StackFrame) Position() string {
	if c.File == "" {
		return ""
	}
	return path.Base(c.File) + ":" + strconv.Itoa(c.Line)
}

func (c StackFrame) isUnder(roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return c.Package == root || strings.HasPrefix(c.Package, root+"/") })
}

// standardRoots has to be a list, since a module's path need not have a dot.
var standardRoots = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug embed encoding
	errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp
	runtime slices sort strconv strings structs sync syscall testing text time unicode unique vendor weak`)

// libraryRoots leaves out client-go, whose work queue is a target.
var libraryRoots = strings.Fields(`github.com/go-logr github.com/google/go-cmp github.com/prometheus go.opentelemetry.io
	go.uber.org/zap golang.org/x k8s.io/api k8s.io/apimachinery k8s.io/component-base k8s.io/klog k8s.io/utils`)

// IsStandard reports whether the function is in the standard library.
func (c StackFrame) IsStandard() bool { return c.isUnder(standardRoots...) }

// IsShared reports whether the function is in a library that any code may call, the standard library included.
func (c StackFrame) IsShared() bool { return c.IsStandard() || c.isUnder(libraryRoots...) }

// SuiteModule is the path of the suite's module.
const SuiteModule = "github.com/queueconform/queueconform"

// IsSuite leaves out the queues and adapters that live in the suite's module.
func (c StackFrame) IsSuite() bool {
	return c.isUnder(SuiteModule+"/internal", SuiteModule+"/model", SuiteModule+"/trace", SuiteModule+"/target") &&
		!strings.HasSuffix(c.Package, "_test")
}

// IsTarget reports whether the function belongs to the queue or its adapter.
func (c StackFrame) IsTarget() bool { return !c.IsShared() && !c.IsSuite() }
