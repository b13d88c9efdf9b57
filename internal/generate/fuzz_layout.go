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

// An input of the second layout starts with a prefix, and gives a meaning to the op numbers that the first layout leaves unused.
// In a step with such a number, the second byte selects a form, and the last two bytes select one line of that form.
const (
	prefixSize = 8
	// Op numbers from templateSlot on select one of the suite's templates. Numbers from customSlot on select a custom step.
	templateSlot, customSlot = 22, 25
)

// prefixes[i] is a hash of templates[:i+1], and an input that starts with it uses only those templates.
// Adding a template therefore does not change the meaning of any stored input.
var templates, prefixes = func() (forms []capability.Form, prefixes []uint64) {
	hash := fnv.New64a()
	for _, text := range ops.Templates() {
		_, _ = hash.Write([]byte(text)) // A hash takes any bytes.
		forms, prefixes = append(forms, capability.ParseForm(text)), append(prefixes, hash.Sum64())
	}
	return forms, prefixes
}()

// WithLayoutPrefix converts an input of the first layout to the newest layout, in which its unused op numbers become steps too.
func WithLayoutPrefix(data []byte) []byte {
	return append(binary.BigEndian.AppendUint64(nil, prefixes[len(prefixes)-1]), data...)
}

// layout holds the forms that an input can use. The first layout has none.
type layout struct {
	templates []capability.Form
	custom    capability.CustomSteps
	// themed is true if the custom steps have themes. Such a target has so many steps that they get every op number but 0 (advance).
	themed bool
}

// layoutOf returns the layout of an input, and the input without its prefix.
func layoutOf(data []byte, custom capability.CustomSteps) (layout, []byte) {
	if len(data) >= prefixSize {
		if last := slices.Index(prefixes, binary.BigEndian.Uint64(data)); last >= 0 {
			return layout{templates[:last+1], custom, len(custom.Themes()) > 0}, data[prefixSize:]
		}
	}
	return layout{}, data
}

// decode returns the step that four bytes stand for. It reports false if their op number is unused in this layout.
func (l layout) decode(b [stepBytes]byte) (trace.Step, bool) {
	slot, index, line := b[0]%32, int(b[1]), int(binary.LittleEndian.Uint16(b[2:]))
	switch {
	case l.themed && slot > 0:
		return l.customStep(index, line), true
	case l.themed:
		return trace.Step{Op: trace.Advance, Duration: time.Duration(1+index%16) * time.Second}, true
	case slot < templateSlot:
		return decodeStep(b), true
	case slot < customSlot && len(l.templates) > 0:
		text := strings.Join(l.templates[index%len(l.templates)].Line(line), " ")
		t, err := trace.Parse("template", []byte(text))
		if err != nil {
			panic(err) // Unreachable: a test parses every line of every template.
		}
		t.Steps[0].Line = 0
		return t.Steps[0], true
	case slot >= customSlot && len(l.custom) > 0:
		return l.customStep(index, line), true
	default:
		return trace.Step{}, false
	}
}

func (l layout) customStep(index, line int) trace.Step {
	return trace.Step{Op: trace.Do, Words: l.custom[index%len(l.custom)].Form.Line(line)}
}

// encode encodes a custom step or a step that matches a template. It reports false for any other step.
func (l layout) encode(step trace.Step) ([stepBytes]byte, bool) {
	bytesOf := func(slot byte, index, line int) ([stepBytes]byte, bool) {
		return [stepBytes]byte{slot, byte(index), byte(line), byte(line >> 8)}, true
	}
	if index := l.custom.Find(step.Words); index >= 0 {
		return bytesOf(customSlot, index, l.custom[index].Form.Number(step.Words))
	}
	step.Concurrent = false
	words := strings.Fields(step.String())
	for index, template := range l.templates {
		if _, ok := template.Match(words); ok {
			return bytesOf(templateSlot, index, template.Number(words))
		}
	}
	return [stepBytes]byte{}, false
}
