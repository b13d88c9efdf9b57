package worker

import (
	"bytes"
	"fmt"
	"os"

	"github.com/queueconform/queueconform/trace"
)

// Journal holds the trace that a process is running, in case the process dies.
type Journal struct {
	file *os.File
	page []byte
}

// OpenJournal creates a journal. It stays open for the life of the process.
func OpenJournal(path string) (*Journal, error) {
	file, err := os.Create(path)
	return &Journal{file: file}, err
}

// Note replaces the entry. A NUL ends it, which saves truncating the file.
func (j *Journal) Note(index int, t trace.Trace) error {
	j.page = fmt.Appendf(j.page[:0], "# %d\n%s\x00", index, t)
	_, err := j.file.WriteAt(j.page, 0)
	return err
}

// ReadJournal returns the last entry of a journal.
func ReadJournal(path string) (index int, t trace.Trace, err error) {
	page, err := os.ReadFile(path)
	if err != nil {
		return 0, t, err
	}
	page, _, _ = bytes.Cut(page, []byte{0})
	if _, err := fmt.Sscanf(string(page), "# %d", &index); err != nil {
		return 0, t, err
	}
	t, err = trace.Parse(path, page)
	return index, t, err
}
