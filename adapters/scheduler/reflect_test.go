package scheduler

import (
	"reflect"
	"strings"
	"testing"
)

type (
	inner struct{ count int }
	// wrapper's only field is embedded, and hides an inner from FieldByName.
	wrapper  struct{ anything }
	anything any
	outer    struct {
		pointer, missing *inner
		wrapped          any
	}
)

func TestUnexportedFollowsPointersInterfacesAndWrappers(t *testing.T) {
	from := reflect.ValueOf(&outer{pointer: &inner{1}, wrapped: &wrapper{&inner{2}}})
	for field, want := range map[string]int{"pointer": 1, "wrapped": 2} {
		if got, err := unexported[int](from, field, "count"); got != want || err != nil {
			t.Errorf("%s: want %d, got %d and %v", field, want, got, err)
		}
	}
}

func TestUnexportedReturnsAnErrorInsteadOfPanicking(t *testing.T) {
	from := reflect.ValueOf(&outer{pointer: &inner{}, missing: nil, wrapped: inner{}})
	for path, want := range map[string]string{
		"renamed":            "field renamed",
		"missing.count":      "field count",
		"pointer.count.more": "field more",
		"pointer":            "*scheduler.inner",
		// A struct that is stored in an interface by value has no address.
		"wrapped.count": "cannot read",
	} {
		if _, err := unexported[int](from, strings.Split(path, ".")...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want an error with %q, got %v", path, want, err)
		}
	}
}
