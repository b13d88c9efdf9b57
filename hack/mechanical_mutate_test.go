package main

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEveryStatementIsMutatedExceptLoggingAndLocking(t *testing.T) {
	const source = `package p
func (q *queue) add(n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	defer q.wake()
	if old := q.n; old > n {
		q.n++
	}
	if n == 0 {
		logger.V(5).Info("none")
	}
	q.each(func() { q.n = n })
}
`
	const want = `package p
func (q *queue) add(n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !mutated(1) { defer q.wake() }
	if old := q.n; mutated(3) || !mutated(4) && (old > n) {
		if !mutated(5) { q.n++ }
	}
	if n == 0 {
		logger.V(5).Info("none")
	}
	if !mutated(2) { q.each(func() { if !mutated(6) { q.n = n } }) }
}
`
	var m mutator
	got, err := m.mutate("p.go", []byte(source))
	if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	if last := m.mutants[5]; last.change != "assignment" || last.function != "queue.add" || last.at.Line != 12 {
		t.Errorf("the last mutant is %+v", last)
	}
}
