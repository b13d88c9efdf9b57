package run

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSeemsToHoldLockReadsTheSource(t *testing.T) {
	for body, want := range map[string]bool{
		"mu.Lock(); defer mu.Unlock(); sleep()":                 true,
		"q.mu.RLock(); if x { ; sleep(); }; q.mu.RUnlock()":     true,
		"mu.Lock(); if x { ; mu.Unlock(); return; }; sleep()":   true,
		"a.Lock(); b.Lock(); b.Unlock(); sleep()":               true,
		"switch { ; case x: ; mu.Lock(); sleep(); }":            true,
		"for { ; mu.Lock(); mu.Unlock(); sleep(); }":            false,
		"for { ; sleep(); mu.Lock(); mu.Unlock(); }":            false,
		"mu.Lock(); go func() { ; sleep(); }(); mu.Unlock()":    false,
		"mu.Lock(); defer mu.Unlock(); }; func g() { ; sleep()": false,
	} {
		source := "package q\nfunc f() {\n" + strings.ReplaceAll(body, ";", "\n") + "\n}\n"
		file := filepath.Join(t.TempDir(), "q.go")
		if err := os.WriteFile(file, []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		line := 1 + strings.Count(source[:strings.Index(source, "sleep")], "\n")
		if got := (goroutine{Frames: []StackFrame{{Package: "q", Function: "f", File: file, Line: line}}}).seemsToHoldLock(); got != want {
			t.Errorf("%s: got %t", body, got)
		}
	}
}

func TestWithoutSourceOnlyAnOutermostFunctionHoldsNoLock(t *testing.T) {
	loop := goroutine{Frames: ParseStack(printed("time.Sleep", "q.loop", "created by q.New in goroutine 1"))}
	flush := goroutine{Frames: ParseStack(printed("time.Sleep", "q.flush", "q.loop", "created by q.New in goroutine 1"))}
	if loop.seemsToHoldLock() || !flush.seemsToHoldLock() {
		t.Errorf("the loop: %t; the function that it calls: %t", loop.seemsToHoldLock(), flush.seemsToHoldLock())
	}
}
