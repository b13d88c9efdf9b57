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

// shortTrace is the longest that a mutant's shrunk trace may be, unless the mutant's header has needs=N.
const shortTrace = 12

// mutant is one bug from corpus/mutants, written as edits to a file of impl.
type mutant struct {
	name, file string
	// maxSteps is the longest that the mutant's shrunk trace may be.
	maxSteps int
	// rule, if set, is a rule that must catch the mutant, even if another rule catches it first.
	rule string
	// race is true if only the race detector can find the bug.
	race  bool
	edits []edit
}

type edit struct{ old, new []string }

// loadMutants reads the mutants of the module at root. corpus/mutants/README.md describes the format.
func loadMutants(root string) (all []mutant, err error) {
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
			m, err := parseMutant(strings.Split(block, "\n"))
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

var header = regexp.MustCompile(`^mutant (\S+) (\S+)(?: needs=(\d+))?(?: rule=(\S+))?( race)?$`)

func parseMutant(lines []string) (mutant, error) {
	match := header.FindStringSubmatch(lines[0])
	if match == nil {
		return mutant{}, fmt.Errorf("%q is not the first line of a mutant", lines[0])
	}
	needs, _ := strconv.Atoi(match[3])
	m := mutant{name: match[1], file: match[2], maxSteps: max(needs, shortTrace), rule: match[4], race: match[5] != ""}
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
			return m, fmt.Errorf("%s: %q must start with -, + or #", m.name, line)
		}
	}
	m.edits = append(m.edits, current)
	return m, nil
}

var indentation = regexp.MustCompile(`(?m)^\t+`)

// apply returns the mutated source. It fails if impl has changed so that an edit does not match exactly once.
func (m mutant) apply(root string) (string, error) {
	text, err := readText(filepath.Join(root, "impl", m.file))
	if err != nil {
		return "", err
	}
	return m.edit(indentation.ReplaceAllString(text, ""))
}

// edit applies the mutant's edits to a source whose indentation has been removed.
func (m mutant) edit(source string) (string, error) {
	for _, e := range m.edits {
		old := strings.Join(e.old, "\n")
		if n := strings.Count(source, old); n != 1 {
			return "", fmt.Errorf("mutant %s does not apply: %q occurs %d times in %s", m.name, old, n, m.file)
		}
		source = strings.Replace(source, old, strings.Join(e.new, "\n"), 1)
	}
	return source, nil
}

// overlay writes the mutated source into a scratch folder, and returns the file for go build's -overlay flag.
func (m mutant) overlay(root, scratch string) (path string, err error) {
	source, err := m.apply(root)
	if err != nil {
		return "", err
	}
	return writeOverlay(root, scratch, map[string]string{m.file: source})
}

// writeOverlay writes replacements for some files of impl into a scratch folder, and returns the file for go build's -overlay flag.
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
