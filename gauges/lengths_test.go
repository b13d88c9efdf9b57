package gauges_test

import (
	"bytes"
	"container/list"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/gauges"
)

type pool struct {
	pods  map[string]int
	owner *holder
}

type holder struct {
	active  *pool
	absent  *pool
	events  *list.List
	names   []string
	foreign *bytes.Buffer
}

func TestLengthsStaysInTheQueuesOwnTypes(t *testing.T) {
	h := &holder{absent: nil, events: list.New(), names: []string{"a", "b"}, foreign: bytes.NewBufferString("text")}
	h.active = &pool{pods: map[string]int{"a": 1}, owner: h}
	h.events.PushBack("event")
	if diff := cmp.Diff(map[string]int{"active.pods": 1, "events": 1, "names": 2}, gauges.Lengths(h)); diff != "" {
		t.Error(diff)
	}
}
