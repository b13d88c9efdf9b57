package run

import (
	"os"
	"path/filepath"
	"testing"
)

func TestASpinIsNamedAfterTheFunctionWithTheLoop(t *testing.T) {
	file := filepath.Join(t.TempDir(), "q.go")
	if err := os.WriteFile(file, []byte("package q\nfunc leaf() {}\nfunc loop() {\nfor {\nleaf()\n}\n}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	leaf, loop := StackFrame{Package: "q", Function: "leaf", File: file, Line: 2}, StackFrame{Package: "q", Function: "loop", File: file, Line: 5}
	if got := spinningFrame([]StackFrame{leaf, loop}); got != loop {
		t.Errorf("got %v", got)
	}
	if loop.File = "missing.go"; spinningFrame([]StackFrame{leaf, loop}) != leaf {
		t.Error("without the source, want the innermost frame")
	}
}
