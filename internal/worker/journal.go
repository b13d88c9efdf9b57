package worker

import (
	"bytes"
	"os"
	"strconv"

	"github.com/queueconform/queueconform/trace"
)

// Journal says which trace a process is running, in case the process dies.
type Journal struct{ file *os.File }

// OpenJournal creates a journal. It stays open for the life of the process.
func OpenJournal(path string) (*Journal, error) {
	file, err := os.Create(path)
	return &Journal{file: file}, err
}

// Note replaces the entry with a trace.
func (j *Journal) Note(t trace.Trace) error { return j.write(t.String()) }

// NoteIndex replaces it with the place of a trace in its block, from which another worker can write the trace again.
func (j *Journal) NoteIndex(index int) error { return j.write(strconv.Itoa(index)) }

// write ends an entry with a NUL, which saves truncating the file.
func (j *Journal) write(entry string) error {
	_, err := j.file.WriteAt(append([]byte(entry), 0), 0)
	return err
}

func readEntry(path string) ([]byte, error) {
	page, err := os.ReadFile(path)
	entry, _, _ := bytes.Cut(page, []byte{0})
	return entry, err
}

func readTrace(journal string) (trace.Trace, error) {
	entry, err := readEntry(journal)
	if err != nil {
		return trace.Trace{}, err
	}
	return trace.Parse(journal, entry)
}

func readIndex(journal string) (int, error) {
	entry, err := readEntry(journal)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(entry))
}
