//go:build unix

package worker

import (
	"sync"
	"testing"
	"time"
)

func init() {
	channel := sync.OnceValue(func() chan int { return make(chan int, 10) })
	timer := sync.OnceValue(func() *time.Timer { return time.NewTimer(time.Hour) })
	var group sync.WaitGroup
	scenarios["one channel"] = func(*testing.T) { channel() <- 1 }
	scenarios["one timer"] = func(*testing.T) { <-timer().C }
	scenarios["one WaitGroup"] = func(*testing.T) { group.Add(1) }
}

func TestSharingAChannelOrTimerBetweenTracesIsNotAFinding(t *testing.T) {
	for _, scenario := range []string{"one channel", "one timer", "one WaitGroup"} {
		client := clientFor(t.Context(), t, scenario)
		must(provoke(client))
		result, err := provoke(client)
		if len(result.Violations) > 0 {
			t.Errorf("%s: found %+v", scenario, result.Violations)
		}
		mentions(t, err, "synctest", "not once per process")
	}
}
