package impl

import "container/heap"

// entryHeap is a heap of entries. Each entry stores its index, so that it can be removed from the middle.
type entryHeap struct {
	entries []*entry
	before  func(a, b *entry) bool
}

func byPriority(a, b *entry) bool {
	if a.priority != b.priority {
		return a.priority > b.priority
	}
	return a.stamp < b.stamp
}

func byAlarm(a, b *entry) bool {
	if a.alarm != b.alarm {
		return a.alarm < b.alarm
	}
	return byPriority(a, b)
}

func (h *entryHeap) top() *entry {
	if len(h.entries) == 0 {
		return nil
	}
	return h.entries[0]
}

func (h *entryHeap) push(e *entry)   { heap.Push(h, e) }
func (h *entryHeap) remove(e *entry) { heap.Remove(h, e.index) }

// Only container/heap calls the methods below.

func (h *entryHeap) Len() int           { return len(h.entries) }
func (h *entryHeap) Less(i, j int) bool { return h.before(h.entries[i], h.entries[j]) }

func (h *entryHeap) Swap(i, j int) {
	h.entries[i], h.entries[j] = h.entries[j], h.entries[i]
	h.entries[i].index, h.entries[j].index = i, j
}

func (h *entryHeap) Push(x any) {
	e := x.(*entry)
	e.heap, e.index = h, len(h.entries)
	h.entries = append(h.entries, e)
}

func (h *entryHeap) Pop() any {
	last := len(h.entries) - 1
	e := h.entries[last]
	e.heap, h.entries[last] = nil, nil
	h.entries = h.entries[:last]
	return e
}
