package scheduler

import (
	"fmt"
	"reflect"
)

// unexported reads an unexported field of a Kubernetes struct. from is a pointer to the struct, and path lists the nested field names.
// Call it only while the scheduler starts, because a later error would be reported as a bug in the scheduler.
func unexported[T any](from reflect.Value, path ...string) (field T, err error) {
	for _, name := range path {
		if from = fieldOf(from, name); !from.IsValid() {
			return field, fmt.Errorf("the adapter reads the unexported field %s, which this version lacks; %s", name, copyAdvice)
		}
	}
	if from.CanAddr() {
		if field, ok := reflect.NewAt(from.Type(), from.Addr().UnsafePointer()).Elem().Interface().(T); ok {
			return field, nil
		}
	}
	return field, fmt.Errorf("the adapter cannot read the field %s, whose type in this version is %s; %s", path, from.Type(), copyAdvice)
}

const copyAdvice = "use conform init --copy to get a copy of the adapter that you can edit"

// fieldOf returns the named field, or the zero Value. It first unwraps pointers, interfaces, and structs whose only field is embedded.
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
