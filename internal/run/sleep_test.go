package run_test

import (
	"testing"

	"github.com/queueconform/queueconform/test/faulty"
)

func TestASleepUnderAMutexIsNoFinding(t *testing.T) {
	for name, sleep := range map[string]func(*faulty.Bugs){
		"in a call": func(b *faulty.Bugs) { go b.Doze(); b.SleepLocked(b.Visit) },
		"in the background": func(b *faulty.Bugs) {
			locked := make(chan struct{})
			go b.SleepLocked(func() { close(locked) })
			<-locked
			b.Visit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := provoke(t, faulty.Calling(func() { sleep(&faulty.Bugs{}) }), shortPatience)
			wantNoVerdict(t, result, err, "Bugs.SleepLocked sleeps while it holds a mutex", "Bugs.Visit waits")
		})
	}
}
