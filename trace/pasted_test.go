package trace_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/trace"
)

func TestStepsPastedFromAReport(t *testing.T) {
	for pasted, want := range map[string]string{
		"      add a\n      pop\n      fail a affinity\n      update a hold    <- breaks here": "add a\npop\nfail a affinity\nupdate a hold",
		"  add a\n  # the final drain    <- breaks here":                                       "add a",
		"add a\nadvance 1.5s (drain) ← breaks here":                                            "add a\nadvance 1500ms",
		"add\u00a0a\u00a0\u00a0<-\u00a0breaks here":                                            "add a",
		"add a\npop\n← breaks here":                                                            "add a\npop",
		"  add a hold  a: gated  pending.gated=1\n  delete a       pending.gated=1 (want 0)":   "add a hold\ndelete a",
		"  add a  a: active\n  pop and event node and delete a  a: gone  <- race/outcome:x":    "add a\npop\nand event node\nand delete a",
		"expect pending.gated=1  pending.active=0  a: gated  pending.gated=1  <- expect:unmet": "expect pending.gated=1 pending.active=0",
		"do quota red  spec.pods=1  local.active=1":                                            "do quota red spec.pods=1",
		"add and hold\nnominate and pop\nadd and and pop":                                      "add and hold\nnominate and pop\nadd and\nand pop",
	} {
		if diff := cmp.Diff(parse(t, want), parse(t, pasted), ignoreLines); diff != "" {
			t.Errorf("%s\n%s", pasted, diff)
		}
	}
}

func TestAPastedTraceWithStepsLeftOutIsRefused(t *testing.T) {
	_, err := trace.Parse("t", []byte("add a\n  ... 9 steps left out; the trace's file has them all\npop"))
	if err == nil || !strings.HasPrefix(err.Error(), "t:2: the report left out steps") {
		t.Error(err)
	}
}
