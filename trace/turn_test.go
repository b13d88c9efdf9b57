package trace_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/trace"
)

func TestTurnsBelongToTheFirstStepOfTheirBatch(t *testing.T) {
	tr := parse(t, "trace 2\nadd a\nadd b\nTURN add    <- breaks here\nand pop\nturn pop Until=Queue.Pop\ndelete a")
	want := []trace.Turn{{Who: "add"}, {Who: "pop", Until: "Queue.Pop", Point: 1}}
	if diff := cmp.Diff(want, tr.Steps[1].Turns); diff != "" || tr.Len() != 4 || tr.Format != 2 {
		t.Errorf("got %d steps of format %d, and the turns differ by:\n%s", tr.Len(), tr.Format, diff)
	}
	const written = "add a\nadd b\nand pop\nturn add\nturn pop until=Queue.Pop point=1\ndelete a\n"
	if text := tr.String(); !strings.HasPrefix(text, "trace 2\n") || !strings.HasSuffix(text, written) {
		t.Errorf("got\n%s", text)
	}
}
