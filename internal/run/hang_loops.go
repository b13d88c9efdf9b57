package run

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// spinningFrame returns the innermost frame of the target that is inside a loop, or else the target's innermost frame. A loop may
// spend so little time in its own function that no sample lands there, and a hang must get the same name in every run.
func spinningFrame(frames []StackFrame) StackFrame {
	if i := slices.IndexFunc(frames, func(frame StackFrame) bool { return frame.IsTarget() && !frame.Creator && inLoop(frame) }); i >= 0 {
		return frames[i]
	}
	return targetFrame(frames)
}

// inLoop reports whether the frame's line is inside a for statement. It returns false if the source file is missing.
func inLoop(frame StackFrame) (found bool) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, frame.File, nil, parser.SkipObjectResolution)
	if err != nil {
		return false
	}
	for node := range ast.Preorder(file) {
		switch node.(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			found = found || files.Position(node.Pos()).Line <= frame.Line && frame.Line <= files.Position(node.End()).Line
		}
	}
	return found
}
