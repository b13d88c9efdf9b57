package worker

import (
	"errors"
	"os"
	"regexp"
	"strings"
)

// output is the file that gets a worker's stdout and stderr. Unlike a pipe, a file never blocks the worker, and by the time a reply
// is read it holds everything that was printed before the reply.
type output struct {
	file *os.File
	// read is the offset up to which next has returned the file.
	read int64
}

// maxPrinted is how many bytes of output are kept for each request. The last bytes are kept, since a crash is printed last.
const maxPrinted = 1 << 20

func newOutput(dir string) (*output, error) {
	path, err := newFile(dir, "output")
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return nil, errors.Join(err, os.Remove(path))
	}
	return &output{file: file}, nil
}

// newFile returns the path of a new, empty file.
func newFile(dir, prefix string) (string, error) {
	file, err := os.CreateTemp(dir, prefix)
	if err != nil {
		return "", err
	}
	return file.Name(), file.Close()
}

// next returns what the worker has printed since the last call. It ignores read errors, and empties the file once it is large.
func (o *output) next() string {
	info, err := o.file.Stat()
	if err != nil || info.Size() <= o.read {
		return ""
	}
	from := max(o.read, info.Size()-maxPrinted)
	text := make([]byte, info.Size()-from)
	n, _ := o.file.ReadAt(text, from)
	o.read = info.Size()
	if o.read > maxPrinted && os.Truncate(o.file.Name(), 0) == nil {
		o.read = 0
	}
	return string(text[:n])
}

func (o *output) remove() {
	closeAll(o.file)
	_ = os.Remove(o.file.Name()) // The scratch folder is removed later anyway.
}

var (
	fatal = regexp.MustCompile(`(?m)^(panic|fatal error): `)
	// routine matches what package testing prints when nothing is wrong.
	routine = regexp.MustCompile(`(?m)^(=== [A-Z]+ .*| *--- PASS: .*|PASS)\n`)
)

// excerpt returns the part of a worker's output to show: the start of the crash message or, without a crash, the last lines.
func excerpt(printed string) string {
	const crashLines, otherLines = 30, 100
	if at := fatal.FindStringIndex(printed); at != nil {
		lines := strings.SplitN(printed[at[0]:], "\n", crashLines+1)
		return strings.Join(lines[:min(len(lines), crashLines)], "\n")
	}
	lines := strings.Split(strings.TrimSpace(routine.ReplaceAllString(printed, "")), "\n")
	return strings.Join(lines[max(len(lines)-otherLines, 0):], "\n")
}

// quote formats an excerpt of a worker's output for appending to an error message. It returns "" if there is nothing to show.
func quote(printed string) string {
	words := excerpt(printed)
	if words == "" {
		return ""
	}
	return "\nthe target printed:\n" + indent(words)
}

func indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ")
}
