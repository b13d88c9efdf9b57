package conformance

import "github.com/queueconform/queueconform/target"

// flushEvery keeps the recorder's buffer from filling: it holds a thousand changes, and a step makes a few dozen at most.
const flushEvery = 16

// InFlightEvents does the work of the recorder's own loop, which is stopped.
func (in *instance) InFlightEvents() float64 {
	in.recorder.FlushMetrics()
	return in.observer.InFlightEvents()
}

// Pending is read after every step, which makes it the clock for flushes.
func (in *instance) Pending() []target.Reading {
	if in.readings.Add(1)%flushEvery == 0 {
		in.recorder.FlushMetrics()
	}
	return in.observer.Pending()
}
