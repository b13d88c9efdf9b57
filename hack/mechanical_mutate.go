package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// mechanicalMutant is a generated change to one statement: the statement is dropped, or its condition is forced.
type mechanicalMutant struct {
	// number is the value that switches the mutant on.
	number           int
	change, function string
	at               token.Position
}

// A process reads its mutant's number from the first file. With no mutant, it lists the mutants that it reached in the second file.
const mechanicalSwitchFile, reachFile = "mutant.on", "mutants.reached"

const mechanicalSwitchSource = `package %s

import ("fmt"; "os"; "strconv"; "sync/atomic")

var (
	mutantText, _ = os.ReadFile(%q)
	mutantOn, _   = strconv.Atoi(string(mutantText))
	mutantReached [%d]atomic.Bool
)

func mutated(n int) bool {
	if mutantOn == 0 && !mutantReached[n].Swap(true) {
		f, _ := os.OpenFile(%q, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
		fmt.Fprintln(f, n)
		f.Close()
	}
	return n == mutantOn
}
`

// mutatePackage rewrites the package in dir to contain every mutant, each guarded by a check of its number.
func mutatePackage(dir string) ([]mechanicalMutant, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	var m mutator
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") || filepath.Base(path) == "testing.go" {
			continue
		}
		source, err := os.ReadFile(path)
		if err == nil {
			source, err = m.mutate(filepath.Base(path), source)
		}
		if err == nil {
			err = os.WriteFile(path, source, 0o644)
		}
		if err != nil {
			return nil, err
		}
	}
	text := fmt.Appendf(nil, mechanicalSwitchSource, m.pkg, mechanicalSwitchFile, len(m.mutants)+1, reachFile)
	return m.mutants, os.WriteFile(filepath.Join(dir, "mutants.go"), text, 0o644)
}

// mutator numbers the mutants of one package.
type mutator struct {
	pkg     string
	mutants []mechanicalMutant
}

// insertion is text to insert into a file. It contains no newline, so that line numbers do not change.
type insertion struct {
	offset int
	text   string
}

func (m *mutator) mutate(name string, source []byte) ([]byte, error) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	m.pkg = file.Name.Name
	var insertions []insertion
	around := func(node ast.Node, before, after string) {
		insertions = append(insertions, insertion{files.Position(node.Pos()).Offset, before}, insertion{files.Position(node.End()).Offset, after})
	}
	for _, decl := range file.Decls {
		function, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		add := func(change string, node ast.Node) int {
			m.mutants = append(m.mutants, mechanicalMutant{len(m.mutants) + 1, change, nameOf(function), files.Position(node.Pos())})
			return len(m.mutants)
		}
		for node := range ast.Preorder(function) {
			if test, ok := node.(*ast.IfStmt); ok && !onlyLogs(test) {
				around(test.Cond, fmt.Sprintf("mutated(%d) || !mutated(%d) && (", add("if always", test), add("if never", test)), ")")
			}
			for _, statement := range statementsOf(node) {
				if change := droppable(statement); change != "" {
					around(statement, fmt.Sprintf("if !mutated(%d) { ", add(change, statement)), " }")
				}
			}
		}
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return b.offset - a.offset })
	for _, in := range insertions {
		source = slices.Insert(source, in.offset, []byte(in.text)...)
	}
	return source, nil
}

func nameOf(function *ast.FuncDecl) string {
	if function.Recv == nil {
		return function.Name.Name
	}
	return strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*") + "." + function.Name.Name
}

func statementsOf(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.BlockStmt:
		return node.List
	case *ast.CaseClause:
		return node.Body
	case *ast.CommClause:
		return node.Body
	default:
		return nil
	}
}

var (
	logging = regexp.MustCompile(`^(logger\w*|klog|utilruntime)\.`)
	locking = regexp.MustCompile(`\.R?(Lock|Unlock)$`)
)

// droppable returns the type of a statement that a mutant may drop, or "". Logging and locking are never dropped.
func droppable(statement ast.Stmt) string {
	calling := func(change string, call ast.Expr) string {
		if call, ok := call.(*ast.CallExpr); ok && !logs(statement) && !locking.MatchString(types.ExprString(call.Fun)) {
			return change
		}
		return ""
	}
	switch s := statement.(type) {
	case *ast.ExprStmt:
		return calling("call", s.X)
	case *ast.DeferStmt:
		return calling("defer", s.Call)
	case *ast.IncDecStmt:
		return "increment"
	case *ast.AssignStmt:
		if s.Tok != token.DEFINE {
			return "assignment"
		}
	}
	return ""
}

func logs(statement ast.Stmt) bool {
	call, ok := statement.(*ast.ExprStmt)
	return ok && logging.MatchString(types.ExprString(call.X))
}

// onlyLogs reports whether an if statement does nothing but log.
func onlyLogs(test *ast.IfStmt) bool {
	return test.Else == nil && !slices.ContainsFunc(test.Body.List, func(s ast.Stmt) bool { return !logs(s) })
}
