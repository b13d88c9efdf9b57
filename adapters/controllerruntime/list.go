package controllerruntime

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// lister adds a listing to the adapter, for controller-runtime's own queue. That queue has no method that lists its keys, so
// lister reads its unexported fields. No lock is needed, because the suite lists only when the queue is at rest.
type lister struct{ *adapter }

func isUpstream(q priorityqueue.PriorityQueue[string]) bool {
	return reflect.Indirect(reflect.ValueOf(q)).Type().PkgPath() == reflect.TypeFor[priorityqueue.AddOpts]().PkgPath()
}

func (a lister) List() (members []target.Member) {
	locked := a.field("locked")
	for items := a.field("items").MapRange(); items.Next(); {
		if key := items.Key(); !locked.MapIndex(key).IsValid() {
			members = append(members, target.Member{Name: key.String(), Place: a.placeOf(key.String(), items.Value().Elem())})
		}
	}
	return members
}

func (a lister) InFlight() (keys []string) {
	for key := range a.field("locked").Seq() {
		keys = append(keys, key.String())
	}
	return keys
}

func (a lister) field(name string) reflect.Value {
	return reflect.ValueOf(a.queue).Elem().FieldByName(name)
}

// placeOf returns a key's place. A delayed key is unschedulable if its delay is that of a rejection, and else in backoff.
func (a lister) placeOf(key string, item reflect.Value) trace.Place {
	field := item.FieldByNameFunc(isReadyAt)
	parkedUntil, _ := a.parkedUntil.Load(key)
	switch readyAt := (*time.Time)(field.UnsafePointer()); {
	case readyAt == nil || !readyAt.After(time.Now()):
		return trace.Active
	case parkedUntil != nil && readyAt.Equal(parkedUntil.(time.Time)):
		return trace.Unschedulable
	default:
		return trace.Backoff
	}
}

// isReadyAt ignores case, because the field is called readyAt in some releases and ReadyAt in others.
func isReadyAt(name string) bool { return strings.EqualFold(name, "readyAt") }

// checkFields returns an error if a field that List reads is missing. Otherwise List would panic, which would look like a queue bug.
func (a lister) checkFields() error {
	changed := func(field string) error {
		return fmt.Errorf("the adapter reads the queue's unexported field %s, which is missing or has another type in this version; "+
			"use conform init --copy to get a copy of the adapter that you can edit", field)
	}
	queue := reflect.TypeOf(a.queue)
	if !pointsToStruct(queue) {
		return changed("items")
	}
	for _, name := range []string{"items", "locked"} {
		field, ok := queue.Elem().FieldByName(name)
		if !ok || field.Type.Kind() != reflect.Map || field.Type.Key() != reflect.TypeFor[string]() {
			return changed(name)
		}
	}
	item := a.field("items").Type().Elem()
	if !pointsToStruct(item) {
		return changed("items")
	}
	if field, _ := item.Elem().FieldByNameFunc(isReadyAt); field.Type != reflect.TypeFor[*time.Time]() {
		return changed("readyAt")
	}
	return nil
}

func pointsToStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Pointer && t.Elem().Kind() == reflect.Struct
}
