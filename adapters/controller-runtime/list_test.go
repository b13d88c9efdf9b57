package conformance

import (
	"reflect"
	"strings"
	"time"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The queue exports no listing, so these methods read its fields. The suite calls them only when it is at rest.

func (a *adapter) List() (members []target.Member) {
	locked := a.field("locked")
	for items := a.field("items").MapRange(); items.Next(); {
		if key := items.Key(); !locked.MapIndex(key).IsValid() {
			members = append(members, target.Member{Name: key.String(), Place: a.placeOf(key.String(), items.Value().Elem())})
		}
	}
	return members
}

func (a *adapter) InFlight() (keys []string) {
	for key := range a.field("locked").Seq() {
		keys = append(keys, key.String())
	}
	return keys
}

func (a *adapter) field(name string) reflect.Value {
	return reflect.ValueOf(a.queue).Elem().FieldByName(name)
}

// placeOf tells the two kinds of wait apart by the limiter, which RequeueAfter has reset.
func (a *adapter) placeOf(key string, item reflect.Value) trace.Place {
	field := item.FieldByNameFunc(func(name string) bool { return strings.EqualFold(name, "readyAt") })
	switch readyAt := (*time.Time)(field.UnsafePointer()); {
	case readyAt == nil || !readyAt.After(time.Now()):
		return trace.Active
	case a.queue.NumRequeues(key) > 0:
		return trace.Backoff
	default:
		return trace.Unschedulable
	}
}
