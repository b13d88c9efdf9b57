// Package mutants measures what the suite can catch, by putting faults into impl.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// ShortTrace is the most steps that a mutant's trace may shrink to, unless it says otherwise.
const ShortTrace = 12

// Mutant is one fault, as edits to a file of impl.
type Mutant struct {
	Name, File string
	// Longest is the most steps that its shrunk trace may have.
	Longest int
	// Race says that only the race detector can see it.
	Race  bool
	edits []edit
}

type edit struct{ old, new []string }

// Load reads the mutants of the module in a folder. corpus/mutants/README.md has the format.
func Load(root string) (all []Mutant, err error) {
	paths, _ := filepath.Glob(filepath.Join(root, "corpus", "mutants", "*.txt"))
	if len(paths) == 0 {
		return nil, errors.New("no mutants in corpus/mutants; run this at the root of the module")
	}
	for _, path := range paths {
		text, err := readText(path)
		if err != nil {
			return nil, err
		}
		for block := range strings.SplitSeq(strings.TrimSpace(text), "\n\n") {
			m, err := parse(strings.Split(block, "\n"))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			all = append(all, m)
		}
	}
	return all, nil
}

// readText returns a file's text, with the same line ends on every system.
func readText(path string) (string, error) {
	text, err := os.ReadFile(path)
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

var header = regexp.MustCompile(`^mutant (\S+) (\S+)(?: needs=(\d+))?( race)?$`)

func parse(lines []string) (Mutant, error) {
	match := header.FindStringSubmatch(lines[0])
	if match == nil {
		return Mutant{}, fmt.Errorf("%q is not the first line of a mutant", lines[0])
	}
	needs, _ := strconv.Atoi(match[3])
	m := Mutant{Name: match[1], File: match[2], Longest: max(needs, ShortTrace), Race: match[4] != ""}
	var current edit
	for _, line := range lines[1:] {
		switch text := strings.TrimSpace(line[1:]); line[0] {
		case '-':
			if current.new != nil {
				m.edits, current = append(m.edits, current), edit{}
			}
			current.old = append(current.old, text)
		case '+':
			current.new = append(current.new, text)
		case '#':
		default:
			return m, fmt.Errorf("%s: %q starts with none of -, + and #", m.Name, line)
		}
	}
	m.edits = append(m.edits, current)
	return m, nil
}

var indentation = regexp.MustCompile(`(?m)^\t+`)

// Apply returns the mutated source. It fails if the code has changed under the mutant.
func (m Mutant) Apply(root string) (string, error) {
	text, err := readText(filepath.Join(root, "impl", m.File))
	if err != nil {
		return "", err
	}
	return m.edit(indentation.ReplaceAllString(text, ""))
}

// edit mutates a source that has no indentation.
func (m Mutant) edit(source string) (string, error) {
	for _, e := range m.edits {
		old := strings.Join(e.old, "\n")
		if n := strings.Count(source, old); n != 1 {
			return "", fmt.Errorf("mutant %s no longer applies: %q stands %d times in %s", m.Name, old, n, m.File)
		}
		source = strings.Replace(source, old, strings.Join(e.new, "\n"), 1)
	}
	return source, nil
}

// Overlay writes the mutated source into a scratch folder, and returns the file for go build's -overlay.
func (m Mutant) Overlay(root, scratch string) (path string, err error) {
	source, err := m.Apply(root)
	if err != nil {
		return "", err
	}
	return writeOverlay(root, scratch, map[string]string{m.File: source})
}

// writeOverlay does so for the sources of some files of impl.
func writeOverlay(root, scratch string, sources map[string]string) (path string, err error) {
	replace := map[string]string{}
	for file, source := range sources {
		replace[filepath.Join(root, "impl", file)] = filepath.Join(scratch, file)
		if err := os.WriteFile(filepath.Join(scratch, file), []byte(source), 0o644); err != nil {
			return "", err
		}
	}
	path = filepath.Join(scratch, "overlay.json")
	mapping, err := json.Marshal(struct{ Replace map[string]string }{replace})
	return path, errors.Join(err, os.WriteFile(path, mapping, 0o644))
}
