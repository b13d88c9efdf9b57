package trace

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// annotation is what reports print after a step: an arrow, the word (drain),
// or the columns of a replay, which start with a pod's place or a gauge.
var annotation = regexp.MustCompile(`(\s(<-|←)|←|\s\(drain\)|\s\s[\w-]+:\s).*`)

// gaugeColumn is where a replay's gauges start if it shows no pod. In an expect line those would be claims.
var gaugeColumn = regexp.MustCompile(`\s\s[\w-]+\.[\w.-]+=.*`)

// stripAnnotation leaves the step of a line that was pasted from a report.
func stripAnnotation(line string) string {
	line = strings.TrimSpace(strings.ReplaceAll(line, "\u00a0", " ")) // A web page indents with those.
	if !strings.ContainsAny(line, "<←(:.") {
		return line
	}
	line = annotation.ReplaceAllString(line, "")
	if !strings.Contains(strings.ToLower(line), "expect") {
		line = gaugeColumn.ReplaceAllString(line, "")
	}
	return line
}

// readSteps reads a step or, as a replay prints those that ran at once, several joined by "and".
func (r *reader) readSteps(fields []string) error {
	switch {
	case len(fields) == 0:
		return nil
	case fields[0] == "...":
		return errors.New("the report left out steps here; use the trace that it saved")
	}
	const mostWords = 16 // No step that can run with another is longer.
	for i := 1; i < min(len(fields)-1, mostWords); i++ {
		// A pod may be called "and", so the word only joins two whole steps.
		if fields[i] == "and" && slices.Contains(opWords.names, fields[i+1]) && isStep(fields[:i]) && !isStep(fields) {
			if err := r.readStep(fields[:i]); err != nil {
				return err
			}
			return r.readSteps(fields[i:])
		}
	}
	return r.readStep(fields)
}

func isStep(fields []string) bool {
	if fields[0] == "and" && len(fields) > 1 {
		fields = fields[1:]
	}
	_, err := parseStep(fields)
	return err == nil
}
