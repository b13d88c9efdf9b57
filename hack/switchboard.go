package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/build"
)

// switchFile is the file in a worker's folder that lists the mutants to switch on.
const switchFile = "mutants.on"

// switchboard is one build of impl that contains many mutants, any one or two of which can be switched on at run time.
type switchboard struct {
	// mutants are the mutants in the build: all that change only function bodies and do not need the race detector.
	mutants []mutant
	scratch string
	binary  build.Binary
	clashes map[[2]string]bool
}

// compatible reports whether two mutants can be switched on together.
func (s *switchboard) compatible(a, b mutant) bool {
	return a.name != b.name && !s.clashes[[2]string{a.name, b.name}] && !s.clashes[[2]string{b.name, a.name}]
}

// with returns the build with the given mutants switched on.
func (s *switchboard) with(some ...mutant) (mutantBuild, error) {
	dir, err := os.MkdirTemp(s.scratch, "on")
	if err != nil {
		return mutantBuild{}, err
	}
	b := mutantBuild{binary: build.Binary{Path: s.binary.Path, Dir: dir}, how: build.Options{Scratch: dir}}
	names := " "
	for _, m := range some {
		names, b.maxSteps, b.rule = names+m.name+" ", max(b.maxSteps, m.maxSteps), m.rule
	}
	return b, os.WriteFile(filepath.Join(dir, switchFile), []byte(names), 0o644)
}

// newSwitchboard builds a switchboard in a scratch folder.
func newSwitchboard(ctx context.Context, root, scratch string, all []mutant) (*switchboard, error) {
	s := &switchboard{scratch: scratch, clashes: map[[2]string]bool{}}
	byFile := map[string][]mutant{}
	for _, m := range all {
		if !m.race {
			byFile[m.file] = append(byFile[m.file], m)
		}
	}
	sources := map[string]string{}
	for file, some := range byFile {
		original, err := mutant{file: file}.apply(root)
		if err != nil {
			return nil, err
		}
		if sources[file], err = s.wire(original, some); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(s.mutants, func(a, b mutant) int { return strings.Compare(a.name, b.name) })
	sources["switches.go"] = s.switches()
	overlay, err := writeOverlay(root, scratch, sources)
	if err != nil {
		return nil, err
	}
	s.binary, err = compile(ctx, root, overlay, build.Options{Scratch: scratch})
	return s, err
}

func (s *switchboard) switches() string {
	source := fmt.Sprintf("package impl\nimport (\"os\"; \"strings\")\nvar switches, _ = os.ReadFile(%q)\n", switchFile)
	for _, m := range s.mutants {
		source += fmt.Sprintf("var %s = strings.Contains(string(switches), %q)\n", m.variable(), " "+m.name+" ")
	}
	return source
}

func (m mutant) variable() string { return "mutant_" + strings.ReplaceAll(m.name, "-", "_") }

// wire turns each function body in a file into a switch statement, with a case for each mutant or pair of mutants that changes it.
func (s *switchboard) wire(source string, all []mutant) (string, error) {
	original, err := split(source)
	if err != nil {
		return "", err
	}
	cases := make([]string, len(original.bodies))
	// Each case is put before the earlier cases, so the case for a pair comes before the cases for its two mutants.
	add := func(condition string, mutated splitFile, differs func(i int) bool) {
		for i, body := range mutated.bodies {
			if differs(i) {
				cases[i] = "case " + condition + ":\n" + body + "\n" + cases[i]
			}
		}
	}
	var wired []mutant
	alone := map[string]splitFile{}
	for _, m := range all {
		mutated, err := splitMutated(source, m)
		if err != nil {
			return "", err
		}
		if !slices.Equal(mutated.rest, original.rest) {
			continue
		}
		alone[m.name] = mutated
		add(m.variable(), mutated, func(i int) bool { return mutated.bodies[i] != original.bodies[i] })
		for _, other := range wired {
			both, err := splitMutated(source, other, m)
			if err != nil {
				s.clashes[[2]string{other.name, m.name}] = true
				continue
			}
			add(other.variable()+" && "+m.variable(), both, func(i int) bool {
				return mutated.bodies[i] != original.bodies[i] && alone[other.name].bodies[i] != original.bodies[i]
			})
		}
		wired = append(wired, m)
	}
	s.mutants = append(s.mutants, wired...)
	return original.join(cases), nil
}

// splitFile is a source file cut into its function bodies and the text around them.
type splitFile struct{ bodies, rest []string }

func splitMutated(source string, some ...mutant) (_ splitFile, err error) {
	for _, m := range some {
		if source, err = m.edit(source); err != nil {
			return splitFile{}, err
		}
	}
	return split(source)
}

func split(source string) (a splitFile, err error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return a, err
	}
	done := 0
	for _, decl := range file.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			from, to := int(function.Body.Lbrace-file.FileStart)+1, int(function.Body.Rbrace-file.FileStart)
			a.rest, a.bodies, done = append(a.rest, source[done:from]), append(a.bodies, source[from:to]), to
		}
	}
	a.rest = append(a.rest, source[done:])
	return a, nil
}

// join reassembles the file. A body that has cases becomes the default case of a switch statement.
func (a splitFile) join(cases []string) string {
	var b strings.Builder
	for i, body := range a.bodies {
		if cases[i] != "" {
			body = "switch {\n" + cases[i] + "default:\n" + body + "\n}"
		}
		b.WriteString(a.rest[i] + body)
	}
	return b.String() + a.rest[len(a.bodies)]
}
