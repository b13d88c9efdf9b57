package generate

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// The third layout is for whole systems, whose steps have too many words for four bytes. After the prefix comes a byte with one
// bit for each feature gate, and then the steps. A step has two bytes that select a form, and then pairs of bytes. Each pair gives
// the position of a word, and the word's choice. The other words take their first choice. So one byte changes one word.
const (
	systemPrefix    = "\x00system1"
	systemStepBytes = 16
	maxSystemSteps  = 100
)

var systemFeatures = []trace.Feature{trace.GenericWorkload}

// EncodeSystem returns a fuzz input for a trace of a whole system. It drops expect lines, and a step's words beyond the seventh
// that differ from their first choice.
func EncodeSystem(t trace.Trace, custom capability.CustomSteps) []byte {
	var header byte
	for bit, feature := range systemFeatures {
		header |= when(t.Features[feature], 1<<bit)
	}
	data := append([]byte(systemPrefix), header)
	for _, step := range t.Steps {
		var b []byte
		if index := custom.Find(step.Words); index >= 0 {
			b = binary.LittleEndian.AppendUint16(b, uint16(index))
			for position, word := range custom.Fill(step.Words) {
				if choice := slices.Index(custom[index].Form[position], word); choice > 0 {
					b = append(b, byte(position), byte(choice))
				}
			}
		} else if step.Op == trace.Advance {
			b = append(binary.LittleEndian.AppendUint16(b, uint16(len(custom))), byte(min(step.Duration/time.Second, 255)))
		} else {
			continue
		}
		data = append(data, append(b, make([]byte, systemStepBytes)...)[:systemStepBytes]...)
	}
	return data
}

// decodeSystem decodes an input of the third layout. It reports false for any other input, and if the target has no custom steps.
func decodeSystem(data []byte, custom capability.CustomSteps) (t trace.Trace, ok bool) {
	data, ok = bytes.CutPrefix(data, []byte(systemPrefix))
	if !ok || len(data) <= systemStepBytes || len(custom) == 0 {
		return t, false
	}
	t = trace.Trace{Format: 2, Settings: trace.DefaultSettings(), Features: trace.Features{trace.PopFromBackoff: true, trace.PublishNode: true}}
	for bit, feature := range systemFeatures {
		t.Features[feature] = data[0]&(1<<bit) != 0
	}
	for b := range slices.Chunk(data[1:], systemStepBytes) {
		if len(b) == systemStepBytes && len(t.Steps) < maxSystemSteps {
			t.Steps = append(t.Steps, decodeSystemStep(b, custom))
		}
	}
	return t, true
}

func decodeSystemStep(b []byte, custom capability.CustomSteps) trace.Step {
	index := int(binary.LittleEndian.Uint16(b)) % (len(custom) + 1)
	if index == len(custom) {
		return trace.Step{Op: trace.Advance, Duration: time.Duration(max(b[2], 1)) * time.Second}
	}
	form := slices.Clone(custom[index].Form)
	for pair := range slices.Chunk(b[2:], 2) {
		position := int(pair[0]) % len(form)
		choices := custom[index].Form[position]
		form[position] = choices[int(pair[1])%len(choices):]
	}
	return trace.Step{Op: trace.Do, Words: form.Choose(func(int) int { return 0 })}
}

// SystemSeedCount is the number of random traces that the fuzzer starts from on a whole system.
const SystemSeedCount = 2 * BlockSize

// SystemSeeds returns the traces that the fuzzer starts from on a whole system. They are the first traces of a run with the same seed.
func SystemSeeds(info capability.Info, scope capability.Scope, seed uint64) (traces []trace.Trace) {
	for block := range SystemSeedCount / BlockSize {
		generator, source := New(info, scope), Seeded(seed, block)
		for range BlockSize {
			traces = append(traces, generator.Trace(source))
		}
	}
	return traces
}
