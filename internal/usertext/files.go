package usertext

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// FindFiles returns the files under root whose names match pattern, or root itself if it is a file. skip names direct subfolders of
// root to leave out. FindFiles follows symbolic links, and enters no folder twice.
func FindFiles(root, pattern string, skip ...string) ([]string, error) {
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
		// In archives and on shared disks, macOS stores the attributes of NAME in a binary file called ._NAME.
		if strings.HasPrefix(entry.Name(), "._") {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		matches, _ := filepath.Match(s.pattern, entry.Name()) // The patterns are constants.
		// A broken link is treated as a file, so it causes an error only if its name matches and the caller reads it.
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

// maxBytes is the limit of ReadText. It is far above the size of any report, and still fits in memory.
const maxBytes = 256 << 20

// ReadText returns a file's text in UTF-8, with no byte-order mark. It refuses a file of more than 256 MiB.
func ReadText(path string) ([]byte, error) { return ReadTextUpTo(path, maxBytes) }

// ReadTextUpTo is like [ReadText], but refuses a file of more than limit bytes. Any error is an [fs.PathError].
func ReadTextUpTo(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	tooLarge := &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("the file is past the limit of %d MiB", limit>>20)}
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	// Stat gives no size for a pipe or a device, so limit the read too.
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return text, nil
}
