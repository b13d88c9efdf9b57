package faulty

import (
	"sync/atomic"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
)

// open counts the queues of this process that are not closed.
var open atomic.Int64

// sharingAGauge returns a correct queue whose gauge is wrong while another queue is open, as a process-wide gauge would be.
func sharingAGauge() target.Target {
	return faulty.Wrap(func(q faulty.Correct) target.Queue {
		open.Add(1)
		return sharing{q}
	})
}

type sharing struct{ faulty.Correct }

func (s sharing) Close() {
	open.Add(-1)
	s.Correct.Close()
}

func (s sharing) Pending() []target.Reading {
	readings := s.Correct.Pending()
	readings[0].Value += float64(open.Load() - 1)
	return readings
}

type stepper struct{ faulty.Correct }

func (stepper) Do(string, []string) (bool, error) { return true, nil }
