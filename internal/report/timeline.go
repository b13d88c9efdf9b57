package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
)

// Timeline formats one line per step, with each pod's place and the nonzero gauges. It shows the drain only if a rule broke there.
func Timeline(frames []check.Frame) string {
	for n := len(frames); n > 0 && frames[n-1].Drain && len(frames[n-1].Broke) == 0; n-- {
		frames = frames[:n-1]
	}
	var rows [][]string
	for _, frame := range frames {
		if frame.Omitted > 0 {
			rows = append(rows, []string{"  " + gap(frame.Omitted), "", ""})
		}
		step := strings.Join(frame.Steps, " ")
		if frame.Drain {
			step += " (drain)"
		}
		if strings.HasPrefix(step, "expect ") && len(frame.Broke) == 0 {
			continue
		}
		row := []string{"  " + step, values(frame.Pods, ": "), values(frame.Gauges, "=")}
		if len(frame.Broke) > 0 {
			row = append(row, "<- "+strings.Join(frame.Broke, ", "))
		}
		rows = append(rows, row)
	}
	return trailingSpace.ReplaceAllString(Table(rows), "\n")
}

// Interleaving describes the turns of each batch in a finding: which goroutine ran, and up to which yield point.
func (f Finding) Interleaving() string {
	var lines []string
	for _, frame := range f.Frames {
		// If the bug needs no concurrency, its trace has been made sequential, and the batch is not worth showing.
		if len(frame.Turns) > 1 && strings.Contains(f.Trace, strings.Join(frame.Steps, "\n")) {
			lines = append(lines, "in "+strings.Join(frame.Steps, " ")+":", "  "+strings.Join(frame.Turns, "\n  "))
		}
	}
	return strings.Join(lines, "\n")
}

var trailingSpace = regexp.MustCompile(` +\n`)

func values(list []check.Value, sign string) string {
	var parts []string
	for _, v := range list {
		switch {
		case v.Wrong:
			parts = append(parts, fmt.Sprintf("%s%s%s (want %s)", v.Name, sign, v.Real, v.Model))
		case v.Real == "":
			parts = append(parts, v.Name+sign+v.Model+"?")
		case v.Real != "0":
			parts = append(parts, v.Name+sign+v.Real)
		}
	}
	return strings.Join(parts, ", ")
}
