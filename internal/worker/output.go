package worker

import (
	"errors"
	"os"
	"regexp"
	"strings"
)

// output is the file that a worker prints to. Unlike a pipe it blocks nobody, and it
// holds all that was printed before a reply by the time that the reply is read.
type output struct {
	file *os.File
	// read is how far next has got.
	read int64
}

// maxPrinted bounds what is kept of a chatty target's output. The end is kept, since that is where it dies.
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

// next returns what has been printed since the last call, as far as it can be read.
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
	_ = os.Remove(o.file.Name()) // Its folder is removed later anyway.
}

var (
	fatal = regexp.MustCompile(`(?m)^(panic|fatal error): `)
	// routine matches what package testing prints when nothing is wrong.
	routine = regexp.MustCompile(`(?m)^(=== [A-Z]+ .*| *--- PASS: .*|PASS)\n`)
)

// lastWords returns the start of a crash's message or, if there is none, the end of the output.
func lastWords(printed string) string {
	const crashLines, otherLines = 30, 100
	if at := fatal.FindStringIndex(printed); at != nil {
		lines := strings.SplitN(printed[at[0]:], "\n", crashLines+1)
		return strings.Join(lines[:min(len(lines), crashLines)], "\n")
	}
	lines := strings.Split(strings.TrimSpace(routine.ReplaceAllString(printed, "")), "\n")
	return strings.Join(lines[max(len(lines)-otherLines, 0):], "\n")
}

// quote returns a target's last words as the end of a message, or "" if it has none.
func quote(printed string) string {
	words := lastWords(printed)
	if words == "" {
		return ""
	}
	return "\nthe target printed:\n" + indent(words)
}

func indent(text string) string {
	return "    " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n    ")
}
