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

// lister is the adapter of controller-runtime's own queue. That queue exports no listing,
// so these methods read its fields. The suite calls them only when the queue is at rest.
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

// placeOf tells the two kinds of wait apart by the limiter, which RequeueAfter has reset.
func (a lister) placeOf(key string, item reflect.Value) trace.Place {
	field := item.FieldByNameFunc(isReadyAt)
	switch readyAt := (*time.Time)(field.UnsafePointer()); {
	case readyAt == nil || !readyAt.After(time.Now()):
		return trace.Active
	case a.queue.NumRequeues(key) > 0:
		return trace.Backoff
	default:
		return trace.Unschedulable
	}
}

// isReadyAt ignores case, since releases differ in whether they export the field.
func isReadyAt(name string) bool { return strings.EqualFold(name, "readyAt") }

// checkFields fails if the queue lacks a field that the listing reads. A panic in List would be blamed on the queue.
func (a lister) checkFields() error {
	changed := func(field string) error {
		return fmt.Errorf("the adapter reads the queue's field %s, which this code has renamed or changed; see conform init", field)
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
