package scheduler

import (
	"fmt"
	"reflect"
)

// unexported returns a field that Kubernetes gives no way to, by the names that lead to it from a pointer.
// Call it only while the scheduler starts, where an error is not taken for a bug in the scheduler.
func unexported[T any](from reflect.Value, path ...string) (field T, err error) {
	for _, name := range path {
		if from = fieldOf(from, name); !from.IsValid() {
			return field, fmt.Errorf("this release has no field %s, which the adapter reads; see conform init", name)
		}
	}
	if from.CanAddr() {
		if field, ok := reflect.NewAt(from.Type(), from.Addr().UnsafePointer()).Elem().Interface().(T); ok {
			return field, nil
		}
	}
	return field, fmt.Errorf("the field %s of this release is a %s, which the adapter cannot read; see conform init", path, from.Type())
}

// fieldOf looks through pointers, interfaces and wrappers that only embed one. It returns the zero Value if there is no such field.
func fieldOf(v reflect.Value, name string) reflect.Value {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case v.Kind() != reflect.Struct:
		return reflect.Value{}
	case v.NumField() == 1 && v.Type().Field(0).Anonymous:
		return fieldOf(v.Field(0), name)
	default:
		return v.FieldByName(name)
	}
}
