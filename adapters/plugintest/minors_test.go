package plugintest

import (
	"context"
	"fmt"
	"reflect"
	"testing"
)

func TestCallWithWhatFitsMatchesArgumentsByType(t *testing.T) {
	for want, function := range map[string]any{
		"a b":        func(name, namespace string) string { return name + " " + namespace },
		"7 a":        func(n int, name string) string { return fmt.Sprint(n, " ", name) },
		`a b ""`:     func(first, second, third string) string { return fmt.Sprintf("%s %s %q", first, second, third) },
		"true <nil>": func(ctx context.Context, missing *int) string { return fmt.Sprint(ctx == t.Context(), missing) },
	} {
		// The zero Value stands for a struct field that the release lacks.
		results := callWithWhatFits(reflect.ValueOf(function),
			reflect.Value{}, reflect.ValueOf(t.Context()), reflect.ValueOf("a"), reflect.ValueOf("b"), reflect.ValueOf(7))
		if got := results[0].String(); got != want {
			t.Errorf("%T: want %q, got %q", function, want, got)
		}
	}
}
