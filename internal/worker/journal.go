package worker

import (
	"bytes"
	"os"
	"strconv"

	"github.com/queueconform/queueconform/trace"
)

// journal is a file that says which trace a process is running, so that conform can find the trace if the process dies.
type journal struct{ file *os.File }

// openJournal creates a journal. The file stays open until the process ends.
func openJournal(path string) (*journal, error) {
	file, err := os.Create(path)
	return &journal{file: file}, err
}

// note replaces the journal's entry with the text of a trace.
func (j *journal) note(t trace.Trace) error { return j.write(t.String()) }

// noteIndex replaces the entry with a trace's index in its block, from which another worker can generate the trace again.
func (j *journal) noteIndex(index int) error { return j.write(strconv.Itoa(index)) }

// write overwrites the start of the file and ends the entry with a NUL byte, which is cheaper than truncating the file.
func (j *journal) write(entry string) error {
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
