package trace

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// String returns the trace in the text format, with every setting that a replay needs.
func (t Trace) String() string { return string(t.appendTo(nil)) }

func (t Trace) appendTo(text []byte) []byte {
	text = append(text, "trace "+formatVersion+"\n"...)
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
	for i := range t.Steps {
		text = append(t.Steps[i].appendTo(text), '\n')
	}
	return text
}

// String returns the step's line.
func (s Step) String() string { return string(s.appendTo(nil)) }

func (s Step) appendTo(text []byte) []byte {
	if s.Concurrent {
		text = append(text, "and "...)
	}
	text = append(text, s.Op.String()...)
	word := func(present bool, key, value string) {
		if present {
			text = append(append(append(text, ' '), key...), value...)
		}
	}
	for _, kind := range syntax[s.Op].operands {
		word(true, "", s.operand(kind))
	}
	word(s.Priority != 0, "priority=", strconv.Itoa(int(s.Priority)))
	for i, name := range changeNames {
		word((s.Changes &^ Nominated).Has(1<<i), name, "")
	}
	word(s.Changes.Has(Nominated), "nominated=", s.Node)
	word(s.Op == Add && s.Group != "", "group=", s.Group)
	for plugin := range (s.Plugins &^ s.Pending).All() {
		word(true, "", plugin.String())
	}
	for plugin := range s.Pending.All() {
		word(true, "pending=", plugin.String())
	}
	word(s.Op == Event && s.Pod != "", "only=", s.Pod)
	word(s.Op == Event && s.Error, "hint=", "error")
	word(s.Op != Event && s.Error || s.Op == Fail && s.Plugins == 0, "error", "")
	word(s.Wait, "wait", "")
	word(s.Exclusive, "exclusive", "")
	for _, claim := range s.Expectations {
		word(true, "", claim.String())
	}
	return text
}

func (s Step) operand(kind operand) string {
	switch kind {
	case podOperand:
		return s.Pod
	case groupOperand:
		return s.Group
	case nodeOperand:
		return cmp.Or(s.Node, noNode)
	case eventOperand:
		return s.Trigger.String()
	case durationOperand:
		return formatDuration(s.Duration)
	default:
		return s.Outcome.String()
	}
}

// formatDuration writes 5m for 5m0s.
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
