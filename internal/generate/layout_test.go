package generate_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/trace"
)

var own = capability.CustomSteps{{Form: capability.ParseForm("resync")}, {Form: capability.ParseForm("add-queue q1|q2 |strict")}}

func stepsOf(t trace.Trace) string {
	var lines []string
	for _, step := range t.Steps {
		lines = append(lines, step.String())
	}
	return strings.Join(lines, "; ")
}

// Users store these inputs. If a case fails, a template or its key has been changed.
func TestStoredInputsKeepTheirMeaning(t *testing.T) {
	const body = "00000000" + "00010000" + "16010702" + "17000500" + "19010300"
	for mark, want := range map[string]string{
		"":                 "add b",
		"0000000000000000": "add a; add a; add b",
		"9ba76edd8e29dcdb": "add b; fail d pending=hold; fail b fit pending=gates; do add-queue q2 strict",
		"d5e9d881529a5a54": "add b; update d label priority=60; fail b fit pending=gates; do add-queue q2 strict",
	} {
		data, err := hex.DecodeString(mark + body)
		if got := stepsOf(generate.Decode(data, own)); err != nil || got != want {
			t.Errorf("after the mark %q: got %q, want %q (%v)", mark, got, want, err)
		}
	}
}

func TestEncodeMarksOnlyWhatNeedsIt(t *testing.T) {
	for text, marked := range map[string]bool{
		"add a; pop; fail a pending=fit":         false,
		"add a; pop; fail a fit pending=quota":   true,
		"add a; and update b label priority=99":  true,
		"do add-queue q2 strict; do resync; pop": true,
	} {
		tr, err := trace.Parse("test", []byte(strings.ReplaceAll(text, ";", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		data := generate.Encode(tr, own)
		if got := stepsOf(generate.Decode(data, own)); got != text || marked != (len(data) > generate.StepBytes*(1+len(tr.Steps))) {
			t.Errorf("%s became %x, and then %s", text, data, got)
		}
	}
}
