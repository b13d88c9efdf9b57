package generate

import (
	"cmp"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// Encode returns a fuzz input that decodes to t as nearly as possible: it drops expect lines, maps names onto the few in the
// tables, and rounds numbers. It uses the first layout unless the trace's header or one of its steps needs the second.
func Encode(t trace.Trace, custom capability.CustomSteps) []byte {
	s := t.Settings
	off := func(feature trace.Feature) bool {
		on, fixed := t.Features[feature]
		return fixed && !on
	}
	data := []byte{
		nearest(initialBackoffs, s.InitialBackoff) | nearest(maxBackoffs, s.MaxBackoff)<<2 | nearest(timeouts, s.MaxUnschedulable)<<4,
		when(off(trace.PopFromBackoff), 1) | when(t.Features[trace.GenericWorkload], 2) | when(off(trace.PublishNode), 4) |
			when(t.Format >= 2, secondFormat),
		byte(t.Schedule), byte(t.Schedule >> 8),
	}
	podSlots := slots{table: podTable[:]}
	nodeSlots := slots{table: nodeTable[:3]}
	groupSlots := slots{table: []string{groupTable[1], groupTable[3]}}
	for bit, feature := range laterFeatures {
		data[1] |= when(t.Features[feature], bit)
	}
	needsPrefix := data[1] >= secondFormat
	for _, step := range t.Steps {
		second := layout{templates: templates, custom: custom}
		b, ok := second.encode(step)
		if !ok && step.Pod != "" {
			step.Pod = podTable[podSlots.of(step.Pod)]
			b, ok = second.encode(step)
		}
		if ok {
			b[0] |= when(step.Concurrent, concurrentBits)
			data, needsPrefix = append(data, b[:]...), true
			continue
		}
		if !slices.Contains(opTable[:], step.Op) {
			continue
		}
		subject := podSlots.of(step.Pod) | nodeSlots.of(step.Node)<<2 | when(step.Node == "", 3<<2)
		subject |= when(step.Group != "", 1<<4) | groupSlots.of(step.Group)<<5
		x, y := encodeArguments(step)
		data = append(data, byte(slices.Index(opTable[:], step.Op))|when(step.Concurrent, concurrentBits), subject, x, y)
	}
	if needsPrefix {
		return WithLayoutPrefix(data)
	}
	return data
}

func encodeArguments(step trace.Step) (x, y byte) {
	priority := byte(min(max(step.Priority, -3), 3))
	switch step.Op {
	case trace.Add:
		return byte(step.Changes | step.Changes>>1), priority
	case trace.Update:
		return byte(step.Changes), 0
	case trace.Fail:
		gates := byte(step.Plugins) & 0b11100
		return byte(step.Plugins) | gates<<3, gates | when(step.Pending%4 != 0, 1<<7) | byte(step.Pending)%4<<5
	case trace.Event:
		return byte(step.Trigger) | when(step.Error, 6) | when(step.Pod != "", 24), 0
	case trace.Pop:
		return when(step.Wait, 7), 0
	case trace.Advance:
		for i, unit := range units {
			if n := (step.Duration + unit - 1) / unit; n <= 255 {
				return byte(n), byte(i)
			}
		}
		return 255, byte(len(units) - 1)
	default:
		return when(step.Error || step.Exclusive, 1) | byte(step.Outcome), priority
	}
}

func when(condition bool, bits byte) byte {
	if condition {
		return bits
	}
	return 0
}

func nearest(table [4]time.Duration, d time.Duration) byte {
	best := slices.MinFunc(table[:], func(a, b time.Duration) int { return cmp.Compare((a - d).Abs(), (b - d).Abs()) })
	return byte(slices.Index(table[:], best))
}

// slots maps names to indexes in a table. Names that are not in the table are given its indexes round-robin.
type slots struct {
	table, others []string
}

func (s *slots) of(name string) byte {
	if i := slices.Index(s.table, name); i >= 0 || name == "" {
		return byte(max(i, 0))
	}
	if !slices.Contains(s.others, name) {
		s.others = append(s.others, name)
	}
	return byte(slices.Index(s.others, name) % len(s.table))
}
