package scheduler

import (
	"context"
	"fmt"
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

func TestCallWithWhatFitsMatchesArgumentsByType(t *testing.T) {
	for want, function := range map[string]any{
		"a b":        func(name, namespace string) string { return name + " " + namespace },
		"7 a":        func(n int, name string) string { return fmt.Sprint(n, " ", name) },
		`a b ""`:     func(first, second, third string) string { return fmt.Sprintf("%s %s %q", first, second, third) },
		"true <nil>": func(ctx context.Context, missing *int) string { return fmt.Sprint(ctx == t.Context(), missing) },
	} {
		// The zero Value stands for a struct field that the release lacks.
		results := CallWithWhatFits(reflect.ValueOf(function),
			reflect.Value{}, reflect.ValueOf(t.Context()), reflect.ValueOf("a"), reflect.ValueOf("b"), reflect.ValueOf(7))
		if got := results[0].String(); got != want {
			t.Errorf("%T: want %q, got %q", function, want, got)
		}
	}
}
