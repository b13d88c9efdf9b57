package faulty

import (
	"runtime/debug"
	"sync"
	"time"
)

// Bugs crashes, hangs and leaks in methods whose names a test can expect. Pass one of them to [Calling].
// The methods are here because the suite does not take its own packages, or their tests, for a target's.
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

// UnlockTwice ends the process with a fatal error.
func (b *Bugs) UnlockTwice() { b.mu.Unlock() }

type relayedCrash string

func (r relayedCrash) CrashStack() string { return string(r) }

func (b *Bugs) askToExit() relayedCrash { return relayedCrash(debug.Stack()) }

// Relay panics on behalf of askToExit.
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

// Await is sound, but cannot be tested if the channel was made outside the trace.
func (b *Bugs) Await(signal <-chan struct{}) { <-signal }

// SleepLocked is sound, but stops virtual time. It holds the mutex, starts a function and sleeps.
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
			time.Sleep(time.Nanosecond) // Otherwise one may end before the other starts, which orders them.
			b.turns++
		})
	}
	writers.Wait()
}
