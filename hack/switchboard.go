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

// switchFile lies in a worker's folder, and holds the names of the mutants that are on.
const switchFile = "mutants.on"

// Switchboard is impl with many mutants in it, any one or two of which can be switched on, so that one build serves for all.
type Switchboard struct {
	// Mutants are those that it holds: all that change only the bodies of functions, and need no race detector.
	Mutants []Mutant
	scratch string
	binary  build.Binary
	clashes map[[2]string]bool
}

// Together reports whether two mutants can be applied together.
func (s *Switchboard) Together(a, b Mutant) bool {
	return a.Name != b.Name && !s.clashes[[2]string{a.Name, b.Name}] && !s.clashes[[2]string{b.Name, a.Name}]
}

// On returns the build with some of its mutants switched on.
func (s *Switchboard) On(some ...Mutant) (Built, error) {
	dir, err := os.MkdirTemp(s.scratch, "on")
	if err != nil {
		return Built{}, err
	}
	b := Built{binary: build.Binary{Path: s.binary.Path, Dir: dir}, how: build.Options{Scratch: dir}}
	names := " "
	for _, m := range some {
		names, b.longest = names+m.Name+" ", max(b.longest, m.Longest)
	}
	return b, os.WriteFile(filepath.Join(dir, switchFile), []byte(names), 0o644)
}

// NewSwitchboard builds one in a scratch folder.
func NewSwitchboard(ctx context.Context, root, scratch string, all []Mutant) (*Switchboard, error) {
	s := &Switchboard{scratch: scratch, clashes: map[[2]string]bool{}}
	byFile := map[string][]Mutant{}
	for _, m := range all {
		if !m.Race {
			byFile[m.File] = append(byFile[m.File], m)
		}
	}
	sources := map[string]string{}
	for file, some := range byFile {
		plain, err := Mutant{File: file}.Apply(root)
		if err != nil {
			return nil, err
		}
		if sources[file], err = s.wire(plain, some); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(s.Mutants, func(a, b Mutant) int { return strings.Compare(a.Name, b.Name) })
	sources["switches.go"] = s.switches()
	overlay, err := writeOverlay(root, scratch, sources)
	if err != nil {
		return nil, err
	}
	s.binary, err = compile(ctx, root, overlay, build.Options{Scratch: scratch})
	return s, err
}

func (s *Switchboard) switches() string {
	source := fmt.Sprintf("package impl\nimport (\"os\"; \"strings\")\nvar switches, _ = os.ReadFile(%q)\n", switchFile)
	for _, m := range s.Mutants {
		source += fmt.Sprintf("var %s = strings.Contains(string(switches), %q)\n", m.variable(), " "+m.Name+" ")
	}
	return source
}

func (m Mutant) variable() string { return "mutant_" + strings.ReplaceAll(m.Name, "-", "_") }

// wire turns each function of a file into a switch, with a case for each mutant and pair that changes it.
func (s *Switchboard) wire(source string, all []Mutant) (string, error) {
	plain, err := dissect(source)
	if err != nil {
		return "", err
	}
	cases := make([]string, len(plain.bodies))
	// A later case goes in front, so a pair comes before either of its mutants.
	add := func(condition string, mutated anatomy, differs func(i int) bool) {
		for i, body := range mutated.bodies {
			if differs(i) {
				cases[i] = "case " + condition + ":\n" + body + "\n" + cases[i]
			}
		}
	}
	var wired []Mutant
	alone := map[string]anatomy{}
	for _, m := range all {
		mutated, err := dissectWith(source, m)
		if err != nil {
			return "", err
		}
		if !slices.Equal(mutated.rest, plain.rest) {
			continue
		}
		alone[m.Name] = mutated
		add(m.variable(), mutated, func(i int) bool { return mutated.bodies[i] != plain.bodies[i] })
		for _, other := range wired {
			both, err := dissectWith(source, other, m)
			if err != nil {
				s.clashes[[2]string{other.Name, m.Name}] = true
				continue
			}
			add(other.variable()+" && "+m.variable(), both, func(i int) bool {
				return mutated.bodies[i] != plain.bodies[i] && alone[other.Name].bodies[i] != plain.bodies[i]
			})
		}
		wired = append(wired, m)
	}
	s.Mutants = append(s.Mutants, wired...)
	return plain.with(cases), nil
}

// anatomy is a source file, cut into the bodies of its functions and the text before, between and after them.
type anatomy struct{ bodies, rest []string }

func dissectWith(source string, some ...Mutant) (_ anatomy, err error) {
	for _, m := range some {
		if source, err = m.edit(source); err != nil {
			return anatomy{}, err
		}
	}
	return dissect(source)
}

func dissect(source string) (a anatomy, err error) {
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

// with joins the file again, with each body as the default of its cases.
func (a anatomy) with(cases []string) string {
	var b strings.Builder
	for i, body := range a.bodies {
		if cases[i] != "" {
			body = "switch {\n" + cases[i] + "default:\n" + body + "\n}"
		}
		b.WriteString(a.rest[i] + body)
	}
	return b.String() + a.rest[len(a.bodies)]
}
