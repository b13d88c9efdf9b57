package conformance

import (
	"fmt"
	"reflect"
)

// unexported returns a field that Kubernetes gives no way to, by the names that lead to it from a pointer.
func unexported[T any](from reflect.Value, path ...string) (field T, err error) {
	for _, name := range path {
		if from = fieldOf(from, name); !from.IsValid() {
			return field, fmt.Errorf("this release has no field %s, which the adapter reads", name)
		}
	}
	field, ok := reflect.NewAt(from.Type(), from.Addr().UnsafePointer()).Elem().Interface().(T)
	if !ok {
		return field, fmt.Errorf("the field %s of this release is a %s, which the adapter cannot read", path, from.Type())
	}
	return field, nil
}

// fieldOf looks through pointers, interfaces and wrappers that only embed one.
func fieldOf(v reflect.Value, name string) reflect.Value {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if v.NumField() == 1 && v.Type().Field(0).Anonymous {
		return fieldOf(v.Field(0), name)
	}
	return v.FieldByName(name)
}
