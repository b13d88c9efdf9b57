package trace_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/trace"
)

var ignoreLines = cmpopts.IgnoreFields(trace.Step{}, "Line")

func parse(t *testing.T, text string) trace.Trace {
	t.Helper()
	tr, err := trace.Parse("t.trace", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func TestParseFillsInSettingsFeaturesAndSteps(t *testing.T) {
	got := parse(t, "set max-backoff=0\nfeature GenericWorkload=true\nadd a priority=-2 hold group=g\nfail a fit pending=quota\nand advance 1500ms\n")
	want := trace.Trace{
		Settings: trace.Settings{InitialBackoff: time.Second, MaxUnschedulable: 5 * time.Minute},
		Features: trace.Features{trace.GenericWorkload: true},
		Steps: []trace.Step{
			{Op: trace.Add, Pod: "a", Priority: -2, Changes: trace.Hold, Group: "g", Line: 3},
			{Op: trace.Fail, Pod: "a", Plugins: trace.FitPlugin.Set() | trace.QuotaPlugin.Set(), Pending: trace.QuotaPlugin.Set(), Line: 4},
			{Op: trace.Advance, Duration: 1500 * time.Millisecond, Concurrent: true, Line: 5},
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEncodingSpacingAndCaseDoNotMatter(t *testing.T) {
	const clean = "feature SchedulerPopFromBackoffQ=false\nadd a hold\nadvance 2s\nexpect a gated pending.gated=1\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":   "\ufeff" + clean,
		"UTF-16":            utf16,
		"tabs":              strings.ReplaceAll(clean, " ", "\t \t"),
		"no-break spaces":   strings.ReplaceAll(clean, " ", "\u00a0"),
		"blank lines":       strings.ReplaceAll(clean, "\n", "\n\n  \n"),
		"trailing comments": strings.ReplaceAll(clean, "\n", " # add b\n"),
		"upper case":        strings.ToUpper(clean),
		"no final newline":  strings.TrimSuffix(clean, "\n"),
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(parse(t, clean), parse(t, text), ignoreLines); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestParseErrorsNameTheLineAndTheMistake(t *testing.T) {
	var manyPods strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&manyPods, "add p%d\n", i)
	}
	for text, want := range map[string]string{
		"":                                     `:1: the trace is empty`,
		"# nothing\n\n":                        `:2: the trace is empty`,
		"add a\r\n\r\npopp":                    `:3: unknown step "popp"; did you mean "pop"?`,
		"add":                                  `:1: add needs a pod`,
		"add a hodl":                           `unknown option of add "hodl"; did you mean "hold"?`,
		"add <b>":                              `"<b>" cannot name a pod`,
		"add a priority=9999999999":            `priority takes a whole number`,
		"update a":                             `update needs a change`,
		"update a hold unhold":                 `cannot both`,
		"fail a":                               `fail needs either plugins`,
		"fail a fit error":                     `fail needs either plugins`,
		"fail a pending=afinity":               `did you mean "affinity"?`,
		"event nodes":                          `did you mean "node"?`,
		"advance 5":                            `"5" is not a duration`,
		"advance -1s":                          `"-1s" is not a duration`,
		"and pop":                              `"and" needs a step after it, and one on an earlier line`,
		"expect a gatd":                        `did you mean "gated"?`,
		"expect pendng.gated=1":                `did you mean "pending"?`,
		"expect pending.in-flight=1":           `unknown pool`,
		"expect plugin.fit=one":                `"one" is not a whole number`,
		"set max-bakoff=1s":                    `did you mean "max-backoff"?`,
		"set max-unschedulable=0":              `must be more than 0`,
		"feature SchedulerPopFromBackof=false": `did you mean "SchedulerPopFromBackoffQ"?`,
		"feature GenericWorkload":              `takes =true or =false`,
		"pop\nset max-backoff=1s":              `:2: a set line must come before the first step`,
		"trace 3\npop":                         `:1: trace format "3" is unknown`,
		"turn pop":                             `:1: a turn line must come after the steps`,
		"pop\nturn":                            `:2: turn needs a step or a function`,
		"pop\nturn pop untl=Queue.Pop":         `did you mean "until="?`,
		"pop\nturn pop until=<b>":              `until takes a function`,
		"pop\nturn pop until=Pop point=0":      `point takes a whole number from 1`,
		"pop\nturn pop point=2":                `point= needs until=`,
		"advance 100h\nadvance 100h":           `:2: the trace is past the limit of 168h of virtual time`,
		"advance 1s\nadvance 2562047h47m16s":   `:2: the trace is past the limit`,
		manyPods.String():                      `:1001: the trace is past the limit of 1000 pods`,
		strings.Repeat("pop\n", 100_001):       `:100001: the trace is past the limit of 100000 steps`,
		strings.Repeat(" ", 8<<20+1):           `past the limit of 8 MiB`,
	} {
		_, err := trace.Parse("t.trace", []byte(text))
		if err == nil || !strings.HasPrefix(err.Error(), "t.trace:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want an error with %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, tr := range corpus.All() {
		f.Add(tr.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		tr, err := trace.Parse("t.trace", []byte(text))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "t.trace:") {
				t.Errorf("the error names no file and line: %v", err)
			}
			return
		}
		if diff := cmp.Diff(tr, parse(t, tr.String()), ignoreLines); diff != "" {
			t.Errorf("writing and reading changed the trace:\n%s", diff)
		}
	})
}
