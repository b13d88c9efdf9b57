package conformance

import (
	"fmt"
	"reflect"

	"github.com/queueconform/queueconform/target"
)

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

// unexported returns a field that Kubernetes gives no way to, by the names that lead to it from a pointer.
func unexported[T any](from reflect.Value, path ...string) (field T, err error) {
	for _, name := range path {
		for from.Kind() == reflect.Pointer || from.Kind() == reflect.Interface {
			from = from.Elem()
		}
		if from = from.FieldByName(name); !from.IsValid() {
			return field, fmt.Errorf("this release has no field %s, which the adapter reads", name)
		}
	}
	field, ok := reflect.NewAt(from.Type(), from.Addr().UnsafePointer()).Elem().Interface().(T)
	if !ok {
		return field, fmt.Errorf("the field %s of this release is a %s, which the adapter cannot read", path, from.Type())
	}
	return field, nil
}
