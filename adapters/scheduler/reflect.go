package scheduler

import (
	"fmt"
	"reflect"
	"slices"
)

// unexported reads an unexported field of a Kubernetes struct. from is a pointer to the struct, and path lists the nested field names.
// Call it only while the scheduler starts, because a later error would be reported as a bug in the scheduler.
func unexported[T any](from reflect.Value, path ...string) (field T, err error) {
	value, err := unexportedField(from, path...)
	if err != nil {
		return field, err
	}
	field, ok := value.Interface().(T)
	if !ok {
		return field, unreadable(value, path)
	}
	return field, nil
}

func unexportedField(from reflect.Value, path ...string) (reflect.Value, error) {
	for _, name := range path {
		if from = fieldOf(from, name); !from.IsValid() {
			return from, fmt.Errorf("the adapter reads the unexported field %s, which this version lacks; %s", name, copyAdvice)
		}
	}
	if !from.CanAddr() {
		return from, unreadable(from, path)
	}
	return reflect.NewAt(from.Type(), from.Addr().UnsafePointer()).Elem(), nil
}

func unreadable(field reflect.Value, path []string) error {
	return fmt.Errorf("the adapter cannot read the field %s, whose type in this version is %s; %s", path, field.Type(), copyAdvice)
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

// CallWithWhatFits calls a function, giving each parameter the first unused offered value of a suitable type, or else its zero value.
// It is for a function whose parameters differ between releases.
func CallWithWhatFits(function reflect.Value, offered ...reflect.Value) []reflect.Value {
	arguments := make([]reflect.Value, function.Type().NumIn())
	for i := range arguments {
		wanted := function.Type().In(i)
		arguments[i] = reflect.Zero(wanted)
		if j := slices.IndexFunc(offered, func(v reflect.Value) bool { return v.IsValid() && v.Type().AssignableTo(wanted) }); j >= 0 {
			arguments[i], offered[j] = offered[j], reflect.Value{}
		}
	}
	return function.Call(arguments)
}
