package trace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/queueconform/queueconform/internal/usertext"
)

// ReadFile reads the trace in a file.
func ReadFile(path string) (Trace, error) {
	file, err := os.Open(path)
	if err != nil {
		return Trace{}, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return Trace{}, err
	}
	return Parse(path, text)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse parses the text of a trace. name is used in errors, which start with "name:line:".
func Parse(name string, text []byte) (Trace, error) {
	if len(text) > maxBytes {
		return Trace{}, fmt.Errorf("%s:1: the file is past the limit of %d MiB", name, maxBytes>>20)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return Trace{}, fmt.Errorf("%s:1: %w", name, err)
	}
	r := reader{trace: Trace{Settings: DefaultSettings()}, names: map[[2]string]bool{}}
	// Allocate the steps once: growing the slice for a long trace would use several times as much memory.
	r.trace.Steps = make([]Step, 0, min(bytes.Count(text, []byte("\n"))+1, maxSteps))
	for line := range strings.Lines(lineEnds.Replace(string(text))) {
		r.line++
		line, _, _ = strings.Cut(line, "#")
		if err := r.read(line); err != nil {
			return Trace{}, fmt.Errorf("%s:%d: %w", name, r.line, err)
		}
	}
	if len(r.trace.Steps) == 0 {
		return Trace{}, fmt.Errorf("%s:%d: the trace is empty; it needs a step, such as \"add a\"", name, max(r.line, 1))
	}
	return r.trace, nil
}

// reader builds a trace line by line, and keeps the totals that checkLimits needs.
type reader struct {
	trace   Trace
	line    int
	names   map[[2]string]bool
	elapsed time.Duration
	// batchStart is the index of the first step of the current batch, which is the latest step without "and".
	batchStart int
}

var headerWords = []string{"trace", "finding", "set", "feature", "schedule"}

func (r *reader) read(line string) error {
	fields := strings.Fields(strings.ToLower(line))
	switch {
	case len(fields) == 0:
		return nil
	case fields[0] == "turn":
		return r.readTurn(strings.Fields(stripAnnotation(line))[1:])
	case !slices.Contains(headerWords, fields[0]):
		return r.readSteps(strings.Fields(strings.ToLower(stripAnnotation(line))))
	case len(r.trace.Steps) > 0:
		return fmt.Errorf("a %s line must come before the first step", fields[0])
	case len(fields) == 1:
		return fmt.Errorf("%s needs a value", fields[0])
	}
	// Use the original line, not the lower-cased fields, because finding ids are case-sensitive.
	for _, value := range strings.Fields(line)[1:] {
		if err := r.readHeader(fields[0], value); err != nil {
			return err
		}
	}
	return nil
}

// formats maps the version on a "trace" line to Trace.Format. Version 1 maps to zero, the default for a trace built in Go.
var formats = map[string]int{"1": 0, "2": 2}

var findingID = regexp.MustCompile(`^[a-z][a-z/-]*:[\w.+-]+$`)

func (r *reader) readHeader(word, value string) (err error) {
	switch word {
	case "trace":
		format, known := formats[value]
		if !known {
			return fmt.Errorf("trace format %s is unknown; this release reads formats 1 and 2", quote(value))
		}
		r.trace.Format = format
	case "finding":
		if r.trace.Finding != "" || !findingID.MatchString(value) {
			return fmt.Errorf("finding takes one id, such as gauge/pending:gated-low, not %s", quote(value))
		}
		r.trace.Finding = value
	case "schedule":
		if r.trace.Schedule, err = strconv.ParseUint(value, 10, 64); err != nil {
			return fmt.Errorf("schedule takes a whole number, not %s", quote(value))
		}
	case "set":
		key, duration, _ := strings.Cut(strings.ToLower(value), "=")
		return r.trace.Settings.Set(key, duration)
	case "feature":
		return r.readFeatures(value)
	}
	return nil
}

func (r *reader) readFeatures(list string) error {
	var known []string
	for _, feature := range KnownFeatures() {
		known = append(known, string(feature))
	}
	for pair := range strings.SplitSeq(strings.TrimSuffix(list, ","), ",") {
		name, value, _ := strings.Cut(pair, "=")
		i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, name) })
		if i < 0 {
			return usertext.Unknown("feature gate", name, known)
		}
		on, err := strconv.ParseBool(value)
		if err != nil {
			return fmt.Errorf("%s takes =true or =false, not %s", known[i], quote(value))
		}
		if r.trace.Features == nil {
			r.trace.Features = Features{}
		}
		r.trace.Features[Feature(known[i])] = on
	}
	return nil
}

// readSteps parses a line with one step, or with several joined by "and", which is how a replay prints concurrent steps.
func (r *reader) readSteps(fields []string) error {
	switch {
	case len(fields) == 0:
		return nil
	case fields[0] == "...":
		return errors.New("the report left out steps here; use the trace that it saved")
	}
	const mostWords = 16 // No step that can run concurrently has more words.
	for i := 1; i < min(len(fields)-1, mostWords); i++ {
		// A pod may be called "and", so split the line only if it does not parse as one step.
		if fields[i] == "and" && slices.Contains(opWords.names, fields[i+1]) && isStep(fields[:i]) && !isStep(fields) {
			if err := r.readStep(fields[:i]); err != nil {
				return err
			}
			return r.readSteps(fields[i:])
		}
	}
	return r.readStep(fields)
}

func (r *reader) readStep(fields []string) error {
	concurrent := fields[0] == "and"
	if concurrent {
		fields = fields[1:]
		if len(fields) == 0 || len(r.trace.Steps) == 0 {
			return errors.New(`"and" needs a step after it, and one on an earlier line`)
		}
	}
	step, err := parseStep(fields)
	if err != nil {
		return err
	}
	step.Concurrent, step.Line = concurrent, r.line
	if !concurrent {
		r.batchStart = len(r.trace.Steps)
	}
	r.trace.Steps = append(r.trace.Steps, step)
	return r.checkLimits(step)
}

// readTurn parses a turn line, and stores the turn in the first step of the current batch.
func (r *reader) readTurn(words []string) error {
	if len(r.trace.Steps) == 0 {
		return errors.New("a turn line must come after the steps that take turns")
	}
	turn, err := parseTurn(words)
	first := &r.trace.Steps[r.batchStart]
	first.Turns = append(first.Turns, turn)
	return err
}

func (r *reader) checkLimits(step Step) error {
	for _, name := range [][2]string{{"pod", step.Pod}, {"group", step.Group}, {"group", step.Parent}, {"node", step.Node}} {
		if name[1] != "" {
			r.names[name] = true
		}
	}
	for _, other := range step.Others {
		r.names[[2]string{"pod", other}] = true
	}
	for _, expectation := range step.Expectations {
		for _, name := range expectation.names() {
			r.names[name] = true
		}
	}
	switch {
	case len(r.trace.Steps)-r.batchStart > maxConcurrent:
		return fmt.Errorf(`the trace is past the limit of %d steps that run at once; remove an "and"`, maxConcurrent)
	case len(r.trace.Steps) > maxSteps:
		return fmt.Errorf("the trace is past the limit of %d steps", maxSteps)
	case len(r.names) > maxNames:
		return fmt.Errorf("the trace is past the limit of %d pods, groups and nodes", maxNames)
	case step.Duration > maxTime-r.elapsed:
		return fmt.Errorf("the trace is past the limit of %s of virtual time", formatDuration(maxTime))
	}
	r.elapsed += step.Duration
	return nil
}

func isStep(fields []string) bool {
	if fields[0] == "and" && len(fields) > 1 {
		fields = fields[1:]
	}
	_, err := parseStep(fields)
	return err == nil
}
