package trace

import (
	"fmt"
	"strings"
	"time"
)

// String returns the trace in the text format, with every setting that a replay needs.
func (t Trace) String() string { return string(t.appendTo(nil)) }

func (t Trace) appendTo(text []byte) []byte {
	text = fmt.Appendf(text, "trace %d\n", max(t.Format, 1))
	if t.Finding != "" {
		text = append(text, "finding "+t.Finding+"\n"...)
	}
	text = append(text, "set "+t.Settings.String()+"\n"...)
	for _, feature := range KnownFeatures() {
		if on, fixed := t.Features[feature]; fixed {
			text = fmt.Appendf(text, "feature %s=%t\n", feature, on)
		}
	}
	if t.Schedule != 0 {
		text = fmt.Appendf(text, "schedule %d\n", t.Schedule)
	}
	text = append(text, '\n')
	var turns []Turn
	for i := range t.Steps {
		text, turns = append(t.Steps[i].appendTo(text), '\n'), append(turns, t.Steps[i].Turns...)
		if i+1 < len(t.Steps) && t.Steps[i+1].Concurrent {
			continue
		}
		for _, turn := range turns {
			text = append(text, turn.String()+"\n"...)
		}
		turns = nil
	}
	return text
}

// String returns the step as a line of a trace.
func (s Step) String() string { return string(s.appendTo(make([]byte, 0, 64))) }

func (s Step) appendTo(text []byte) []byte {
	if s.Concurrent {
		text = append(text, "and "...)
	}
	text = append(text, s.Op.String()...)
	if int(s.Op) >= len(grammar) {
		return text
	}
	for _, operand := range grammar[s.Op].operands {
		text = append(append(text, ' '), operand.write(&s)...)
	}
	for _, option := range grammar[s.Op].options {
		for _, value := range option.write(&s) {
			text = append(append(append(text, ' '), option.word...), value...)
		}
	}
	for _, word := range s.Words {
		text = append(append(text, ' '), word...)
	}
	for _, expectation := range s.Expectations {
		text = append(append(text, ' '), expectation.String()...)
	}
	return text
}

// formatDuration is like Duration.String, but drops trailing zero units: it writes 5m for 5m0s.
func formatDuration(d time.Duration) string {
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
