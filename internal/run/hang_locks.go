package run

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// seemsToHoldLock guesses whether one of the target's functions on the stack has taken a lock and not yet released it. The runtime
// does not record who holds a mutex, so this parses the functions' source files.
//
// If a source file is missing, it assumes that a lock is held, unless the function is the goroutine's outermost. That is usually a
// background loop, which holds no lock between two rounds.
func (g goroutine) seemsToHoldLock() bool {
	calls := slices.DeleteFunc(slices.Clone(g.Frames), func(c StackFrame) bool { return c.Creator })
	for i, call := range calls {
		if !call.IsTarget() {
			continue
		}
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, call.File, nil, parser.SkipObjectResolution)
		if err != nil && i < len(calls)-1 || err == nil && lockedAt(files, file, call.Line) {
			return true
		}
	}
	return false
}

// lockedAt reports whether the statements before a line leave a lock held. It ignores blocks that end before the line, since an
// Unlock in such a block usually belongs to an early return.
func lockedAt(files *token.FileSet, file *ast.File, line int) bool {
	lineOf := func(pos token.Pos) int { return files.Position(pos).Line }
	held := map[string]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		if node == nil || lineOf(node.Pos()) > line {
			return false
		}
		if lineOf(node.End()) >= line {
			if _, isClosure := node.(*ast.FuncLit); isClosure {
				clear(held) // A closure may run on another goroutine. Otherwise its caller is on the stack, and is checked too.
			}
			return true
		}
		switch lock, method := methodCall(node); method {
		case "lock", "rlock":
			held[lock] = true
		case "unlock", "runlock":
			delete(held, lock)
		}
		return false
	})
	return len(held) > 0
}

// methodCall returns "q.mu" and "lock" for the statement q.mu.Lock(), and empty strings for a node that is not a method call.
func methodCall(node ast.Node) (receiver, method string) {
	if statement, ok := node.(*ast.ExprStmt); ok {
		if call, ok := statement.X.(*ast.CallExpr); ok {
			if selector, ok := call.Fun.(*ast.SelectorExpr); ok {
				return types.ExprString(selector.X), strings.ToLower(selector.Sel.Name)
			}
		}
	}
	return "", ""
}
