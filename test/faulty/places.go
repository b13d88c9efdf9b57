package faulty

import (
	"runtime/debug"
	"sync"
	"time"
)

// Bugs has methods that crash, hang or leak, so that a test can check which function a finding names. Pass one to [Calling]. The
// methods cannot be in the tested package, because the suite never blames a function under internal/ on the target.
type Bugs struct {
	mu     sync.Mutex
	counts map[string]int
	turns  int
}

// WriteNilMap panics.
func (b *Bugs) WriteNilMap() { b.counts["a"]++ }

// PanicTwice panics in WriteNilMap, and again in a deferred function.
func (b *Bugs) PanicTwice() {
	defer func() { panic(recover()) }()
	b.WriteNilMap()
}

// UnlockTwice unlocks a mutex that is not locked, which ends the process with a fatal error.
func (b *Bugs) UnlockTwice() { b.mu.Unlock() }

type relayedCrash string

func (r relayedCrash) CrashStack() string { return string(r) }

func (b *Bugs) askToExit() relayedCrash { return relayedCrash(debug.Stack()) }

// Relay panics with a value that carries the stack of askToExit, as an adapter does to pass on another goroutine's crash.
func (b *Bugs) Relay() { panic(b.askToExit()) }

// LockTwice deadlocks.
func (b *Bugs) LockTwice() {
	for range 2 {
		b.mu.Lock()
	}
}

// Block waits for ever, in a way that lets virtual time pass.
func (b *Bugs) Block() { select {} }

// Doze sleeps in a loop, and holds no lock while it sleeps.
func (b *Bugs) Doze() {
	for {
		time.Sleep(time.Second)
	}
}

// Spin loops until stop is closed, and spends its time in two other methods. It then deadlocks,
// so that its abandoned bubble uses no more processor time.
func (b *Bugs) Spin(stop <-chan struct{}) {
	for {
		b.count()
		b.countAgain()
		select {
		case <-stop:
			b.LockTwice()
		default:
		}
	}
}

func (b *Bugs) count() {
	for range 1000 {
		b.turns++
	}
}

func (b *Bugs) countAgain() { b.count() }

// Await waits for a channel. That is correct code, but it stops virtual time if the channel was made outside the bubble.
func (b *Bugs) Await(signal <-chan struct{}) { <-signal }

// SleepLocked takes the mutex, starts meanwhile and sleeps. The code is correct, but virtual time stops if meanwhile locks too.
func (b *Bugs) SleepLocked(meanwhile func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	go meanwhile()
	time.Sleep(time.Millisecond)
}

// Visit takes the mutex and releases it.
func (b *Bugs) Visit() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.turns++
}

// Race writes one field from two goroutines, and waits for both.
func (b *Bugs) Race() {
	var writers sync.WaitGroup
	for range 2 {
		writers.Go(func() {
			time.Sleep(time.Nanosecond) // Otherwise one writer may finish before the other starts, and no race is detected.
			b.turns++
		})
	}
	writers.Wait()
}
