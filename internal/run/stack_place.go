package run

import (
	"slices"
	"strings"
)

// TargetFrame returns the innermost call of the target. A goroutine that runs only a library is placed in the
// function that started it or, if that is not the target's either, in the library. Otherwise Place returns the zero Call.
func TargetFrame(calls []StackFrame) StackFrame {
	isLibrary := func(c StackFrame) bool { return c.IsShared() && !c.IsStandard() }
	for _, wanted := range []func(StackFrame) bool{StackFrame.IsTarget, isLibrary} {
		if i := slices.IndexFunc(calls, wanted); i >= 0 {
			return calls[i]
		}
	}
	return StackFrame{}
}

// FrameOfPanic is [Place] for the stack of a goroutine that panicked.
// It looks past deferred functions that panicked again, as HandleCrash does, to the first panic.
func FrameOfPanic(stack string) StackFrame {
	if at := strings.LastIndex(stack, "\npanic("); at >= 0 {
		stack = stack[at:]
	}
	return TargetFrame(ParseStack(stack))
}

// commonFrames returns the outer calls that two stacks of one goroutine have in common, whatever their lines.
func commonFrames(a, b []StackFrame) []StackFrame {
	i, j := len(a), len(b)
	for i > 0 && j > 0 && a[i-1].Package == b[j-1].Package && a[i-1].Function == b[j-1].Function {
		i, j = i-1, j-1
	}
	return a[i:]
}
