package worker

import (
	"regexp"
	"slices"
	"strings"
)

// call is one frame of a stack that the runtime or the race detector has printed.
type call struct{ pkg, function string }

// frame matches a function, with its arguments or the goroutine that it started, above a line with its file.
var frame = regexp.MustCompile(`(?m)^ *(?:created by )?((?:[\w.%~+-]+/)*[\w%~+-]+)\.(.+?)(?:\([^()]*\)| in goroutine \d+)?\n\s+\S.*:\d+`)

// callsIn returns the calls of a stack, the innermost first.
func callsIn(stack string) (calls []call) {
	for _, match := range frame.FindAllStringSubmatch(stack, -1) {
		calls = append(calls, call{match[1], match[2]})
	}
	return calls
}

func (c call) isUnder(roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(c.pkg+"/", root+"/") })
}

// standardRoots has to be a list, since a module's path need not have a dot.
var standardRoots = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug embed encoding
	errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp
	runtime slices sort strconv strings structs sync syscall testing text time unicode unique vendor weak`)

func (c call) isStandard() bool { return c.isUnder(standardRoots...) }

// isShared reports whether the suite and a target may both have made a call.
func (c call) isShared() bool {
	return c.isStandard() || c.isUnder("github.com/google/go-cmp", "k8s.io/api", "k8s.io/apimachinery")
}

const suite = "github.com/queueconform/queueconform"

// isSuite leaves out the queues and adapters that live in the suite's module.
func (c call) isSuite() bool {
	return c.isUnder(suite+"/internal", suite+"/model", suite+"/trace", suite+"/target") && !c.isUnder(suite+"/internal/selfcheck")
}

var running = regexp.MustCompile(`(?ms)^goroutine \d+ [^\n]*\[running.*?(\n\n|\z)`)

// crashingCalls returns the calls of the goroutine that crashed, but for those that could be anybody's.
func crashingCalls(printed string) []call {
	at := fatal.FindStringIndex(printed)
	if at == nil {
		return nil
	}
	calls := slices.DeleteFunc(callsIn(running.FindString(printed[at[0]:])), call.isShared)
	// Outside Serve there is only the test that called it.
	if i := slices.Index(calls, call{suite + "/internal/worker", "Serve"}); i >= 0 {
		return calls[:i+1]
	}
	return calls
}
