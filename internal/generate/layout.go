package generate

import (
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// The second layout is the first after a mark, with meanings for its unused kinds of step.
// The second byte of such a step picks a form, and the last two a line of it.
const (
	markSize = 8
	// From templateSlot on a step is one of the suite's templates, and from ownSlot on one of the target's own.
	templateSlot, ownSlot = 22, 25
)

// templates and marks grow together. marks[i] stands for the templates up to
// i, so that one more template changes the meaning of no stored input.
var templates, layoutMarks = func() (forms []capability.Form, layoutMarks []uint64) {
	hash := fnv.New64a()
	for _, text := range ops.Templates() {
		_, _ = hash.Write([]byte(text)) // A hash takes any bytes.
		forms, layoutMarks = append(forms, capability.ParseForm(text)), append(layoutMarks, hash.Sum64())
	}
	return forms, layoutMarks
}()

// WithLayoutMark returns an input of the newest layout, which means what data does and gives its unused steps a meaning too.
func WithLayoutMark(data []byte) []byte {
	return append(binary.BigEndian.AppendUint64(nil, layoutMarks[len(layoutMarks)-1]), data...)
}

// layout holds the forms that an input can use. The first layout has none.
type layout struct {
	templates []capability.Form
	own       capability.CustomSteps
	// themed says that the target's steps have themes. They are then so many that they take every slot but one, which is advance.
	themed bool
}

// layoutOf takes the mark off an input, if it has one.
func layoutOf(data []byte, own capability.CustomSteps) (layout, []byte) {
	if len(data) >= markSize {
		if last := slices.Index(layoutMarks, binary.BigEndian.Uint64(data)); last >= 0 {
			return layout{templates[:last+1], own, len(own.Themes()) > 0}, data[markSize:]
		}
	}
	return layout{}, data
}

// decode reports false for bytes that stand for no step.
func (l layout) decode(b [StepBytes]byte) (trace.Step, bool) {
	slot, index, line := b[0]%32, int(b[1]), int(binary.LittleEndian.Uint16(b[2:]))
	switch {
	case l.themed && slot > 0:
		return l.ownStep(index, line), true
	case l.themed:
		return trace.Step{Op: trace.Advance, Duration: time.Duration(1+index%16) * time.Second}, true
	case slot < templateSlot:
		return decodeStep(b), true
	case slot < ownSlot && len(l.templates) > 0:
		text := strings.Join(l.templates[index%len(l.templates)].Line(line), " ")
		t, err := trace.Parse("template", []byte(text))
		if err != nil {
			panic(err) // A test reads every line of every template.
		}
		t.Steps[0].Line = 0
		return t.Steps[0], true
	case slot >= ownSlot && len(l.own) > 0:
		return l.ownStep(index, line), true
	default:
		return trace.Step{}, false
	}
}

func (l layout) ownStep(index, line int) trace.Step {
	return trace.Step{Op: trace.Do, Words: l.own[index%len(l.own)].Form.Line(line)}
}

// encode reports false for a step of none of the forms.
func (l layout) encode(step trace.Step) ([StepBytes]byte, bool) {
	bytesOf := func(slot byte, index, line int) ([StepBytes]byte, bool) {
		return [StepBytes]byte{slot, byte(index), byte(line), byte(line >> 8)}, true
	}
	if index := l.own.Find(step.Words); index >= 0 {
		return bytesOf(ownSlot, index, l.own[index].Form.Number(step.Words))
	}
	step.Concurrent = false
	words := strings.Fields(step.String())
	for index, template := range l.templates {
		if _, ok := template.Match(words); ok {
			return bytesOf(templateSlot, index, template.Number(words))
		}
	}
	return [StepBytes]byte{}, false
}
