package generate_test

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/trace"
)

var custom = capability.CustomSteps{{Form: capability.ParseForm("resync")}, {Form: capability.ParseForm("add-queue q1|q2 |strict")}}

func stepsOf(t trace.Trace) string {
	var lines []string
	for _, step := range t.Steps {
		lines = append(lines, step.String())
	}
	return strings.Join(lines, "; ")
}

// Users store fuzz inputs. If a case fails, a template or its key has been changed.
func TestStoredInputsKeepTheirMeaning(t *testing.T) {
	const body = "00000000" + "00010000" + "16010702" + "17000500" + "19010300"
	for prefix, want := range map[string]string{
		"":                 "add b",
		"0000000000000000": "add a; add a; add b",
		"9ba76edd8e29dcdb": "add b; fail d pending=hold; fail b fit pending=gates; do add-queue q2 strict",
		"d5e9d881529a5a54": "add b; update d label priority=60; fail b fit pending=gates; do add-queue q2 strict",
	} {
		data, err := hex.DecodeString(prefix + body)
		if got := stepsOf(generate.Decode(data, custom)); err != nil || got != want {
			t.Errorf("after the prefix %q: got %q, want %q (%v)", prefix, got, want, err)
		}
	}
}

func TestEncodeUsesTheSecondLayoutOnlyWhenNeeded(t *testing.T) {
	for text, hasPrefix := range map[string]bool{
		"add a; pop; fail a pending=fit":         false,
		"add a; pop; fail a fit pending=quota":   true,
		"add a; and update b label priority=99":  true,
		"do add-queue q2 strict; do resync; pop": true,
	} {
		tr, err := trace.Parse("test", []byte(strings.ReplaceAll(text, ";", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		data := generate.Encode(tr, custom)
		if got := stepsOf(generate.Decode(data, custom)); got != text || hasPrefix != (len(data) > 4*(1+len(tr.Steps))) {
			t.Errorf("%s became %x, and then %s", text, data, got)
		}
	}
}
