// Package files finds and reads the files that people keep.
package files

import (
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Find returns root if it is a file. Otherwise it returns the files under it whose
// names match a pattern, but for those in the subfolders of root that skip names.
// It follows links, and enters no folder twice.
func Find(root, pattern string, skip ...string) ([]string, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{root}, nil
	}
	s := search{pattern: pattern, entered: map[string]bool{}}
	err = s.enter(root, skip)
	return s.found, err
}

type search struct {
	pattern string
	entered map[string]bool
	found   []string
}

func (s *search) enter(dir string, skip []string) error {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil || s.entered[resolved] {
		return err
	}
	s.entered[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		matches, _ := filepath.Match(s.pattern, entry.Name()) // The patterns are constants.
		// A broken link counts as a file, so it is an error only to one who reads it.
		info, err := os.Stat(path)
		isDir := err == nil && info.IsDir()
		switch {
		case isDir && !slices.Contains(skip, entry.Name()):
			if err := s.enter(path, nil); err != nil {
				return err
			}
		case !isDir && matches:
			s.found = append(s.found, path)
		}
	}
	return nil
}

// ReadText returns a file's text in UTF-8, with no byte-order mark.
func ReadText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}
