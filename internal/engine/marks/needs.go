package marks

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Needs is what a run learnt of one fault. It is stored with the fault's trace, and is part of the JSON report.
type Needs struct {
	Pattern
	// Traces is how many the run generated, and Flags are those that shaped them.
	Traces int      `json:"traces"`
	Flags  []string `json:"flags,omitempty"`
}

// The lines are comments to a reader of traces, so any release opens the file.
const needsLine, occasionsLine, learntLine = "#! needs", "#! one-of", "#! learnt"

// String returns the lines for a trace's file.
func (n Needs) String() string {
	var b strings.Builder
	for words := range slices.Chunk(n.Marks.Brief(), 6) {
		fmt.Fprintln(&b, needsLine, strings.Join(words, " "))
	}
	if len(n.Occasions) > 0 && len(n.Occasions.And(n.Marks)) == 0 {
		fmt.Fprintln(&b, occasionsLine, strings.Join(n.Occasions, " "))
	}
	fmt.Fprintln(&b, learntLine, strings.Join(append([]string{"traces=" + strconv.Itoa(n.Traces)}, n.Flags...), " "))
	return b.String()
}

// ParseNeeds reads those lines from a trace's file. It returns nil if there are none.
func ParseNeeds(text string) (*Needs, error) {
	var n Needs
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		fields := strings.Fields(line)
		if len(fields) < 3 {
			continue
		}
		switch strings.ToLower(fields[0] + " " + fields[1]) {
		case needsLine:
			n.Marks = append(n.Marks, fields[2:]...)
		case occasionsLine:
			n.Occasions = append(n.Occasions, fields[2:]...)
		case learntLine:
			// A count that is no number stays 0, which is refused below.
			n.Traces, _ = strconv.Atoi(strings.TrimPrefix(strings.ToLower(fields[2]), "traces="))
			n.Flags = fields[3:]
		}
	}
	switch {
	case n.FitsAll():
		return nil, nil
	case n.Traces <= 0:
		return nil, errors.New(`its "#! needs" lines lack a "#! learnt traces=N" line; delete them to match by id alone`)
	}
	n.Pattern = Pattern{NewSet(n.Marks), NewSet(n.Occasions)}
	return &n, nil
}
