package supervise

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/tools/cover"

	"github.com/queueconform/queueconform/internal/report"
)

// statements merges the coverage files that the workers wrote.
func (t *Target) statements() (*report.Statements, error) {
	paths, _ := filepath.Glob(filepath.Join(t.scratch, "*.cover"))
	files := map[string]*cover.Profile{}
	for _, path := range paths {
		profiles, err := cover.ParseProfiles(path)
		if err != nil {
			return nil, err
		}
		for _, profile := range profiles {
			sum, ok := files[profile.FileName]
			if !ok {
				files[profile.FileName] = profile
				continue
			}
			for i, block := range profile.Blocks {
				sum.Blocks[i].Count += block.Count
			}
		}
	}
	s := &report.Statements{Package: t.binary.Measured}
	for name, profile := range files {
		leftOut, err := unmodelledLines(filepath.Join(t.binary.QueueDir, path.Base(name)), t.binary.Unmodelled)
		if err != nil {
			return nil, err
		}
		for _, block := range profile.Blocks {
			covered := min(block.Count, 1) * block.NumStmt
			s.Covered, s.Total = s.Covered+covered, s.Total+block.NumStmt
			if !slices.ContainsFunc(leftOut, func(lines [2]int) bool { return lines[0] <= block.StartLine && block.StartLine <= lines[1] }) {
				s.ModelledCovered, s.ModelledTotal = s.ModelledCovered+covered, s.ModelledTotal+block.NumStmt
			}
		}
	}
	return s, nil
}

// unmodelledLines returns the first and last line of each function in a file that matches unmodelled.
func unmodelledLines(path string, unmodelled *regexp.Regexp) (ranges [][2]int, err error) {
	if unmodelled == nil {
		return nil, nil
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, decl := range file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && unmodelled.MatchString(filepath.Base(path)+":"+f.Name.Name) {
			ranges = append(ranges, [2]int{positions.Position(f.Pos()).Line, positions.Position(f.End()).Line})
		}
	}
	return ranges, nil
}
