package capability

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/target"
)

// refinements are the optional interfaces that only make a rule stricter. No rule needs them, so they are not capabilities.
var refinements = []reflect.Type{
	reflect.TypeFor[target.Labeller](), reflect.TypeFor[target.ProfileGauge](),
	reflect.TypeFor[target.NomineeFinder](), reflect.TypeFor[target.Shelver](),
}

// checkMethods fails if an adapter almost implements an optional interface, for example with a wrong signature. The compiler cannot
// notice that mistake, and the rules that need the interface would silently be skipped.
func checkMethods(q target.Queue) error {
	if q == nil {
		return nil
	}
	interfaces := slices.Clone(refinements)
	for _, d := range definitions {
		if d.methods != nil {
			interfaces = append(interfaces, d.methods)
		}
	}
	var errs []error
	for _, wanted := range interfaces {
		if adapter := reflect.TypeOf(q); !adapter.Implements(wanted) {
			errs = append(errs, nearMiss(adapter, wanted))
		}
	}
	return errors.Join(errs...)
}

// nearMiss explains why an adapter does not implement an interface. It returns nil if the adapter makes no attempt to.
func nearMiss(adapter, wanted reflect.Type) error {
	var present, missing []string
	for i := range wanted.NumMethod() {
		want := wanted.Method(i)
		got, needsPointer := lookUp(adapter, want.Name)
		switch {
		case got == nil:
			missing = append(missing, want.Name)
		case isPromoted(adapter, want.Name):
			if got != want.Type || needsPointer {
				missing = append(missing, want.Name)
			}
		case got != want.Type:
			return fmt.Errorf("the adapter's method %s is a %s, but %s needs a %s; correct the signature, or rename the method", want.Name, got, wanted, want.Type)
		case needsPointer:
			return fmt.Errorf("the adapter's method %s has a pointer receiver, but New returns a value of type %s; return a pointer", want.Name, adapter)
		default:
			present = append(present, want.Name)
		}
	}
	if len(present) == 0 {
		return nil
	}
	return fmt.Errorf("the adapter has the %s but not the %s, and %s needs them all", formatMethods(present), formatMethods(missing), wanted)
}

// lookUp returns a method's signature without the receiver, or nil. needsPointer is true if *t has the method and t does not.
func lookUp(t reflect.Type, name string) (signature reflect.Type, needsPointer bool) {
	method, ok := t.MethodByName(name)
	switch {
	case ok && t.Kind() == reflect.Interface:
		return method.Type, false
	case ok:
		return reflect.Zero(t).Method(method.Index).Type(), false
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface:
		return nil, false
	default:
		signature, _ = lookUp(reflect.PointerTo(t), name)
		return signature, signature != nil
	}
}

// isPromoted reports whether an adapter inherits a method from the real queue that it embeds. Such a name matches by accident.
func isPromoted(adapter reflect.Type, name string) bool {
	signature, needsPointer := lookUp(adapter, name)
	// A method that uses the types of package target was written for the suite, wherever it is declared.
	if strings.Contains(signature.String(), "target.") {
		return false
	}
	fields := adapter
	if adapter.Kind() == reflect.Pointer {
		fields = adapter.Elem()
	}
	if fields.Kind() != reflect.Struct {
		return false
	}
	return slices.ContainsFunc(reflect.VisibleFields(fields), func(field reflect.StructField) bool {
		embedded, embeddedNeedsPointer := lookUp(field.Type, name)
		return field.Anonymous && embedded == signature && (embeddedNeedsPointer || !needsPointer)
	})
}

// missingInterface returns the message for an adapter that does not implement an interface.
func missingInterface(wanted reflect.Type) string {
	var names []string
	for i := range wanted.NumMethod() {
		names = append(names, wanted.Method(i).Name)
	}
	return fmt.Sprintf("the adapter has no %s (%s)", formatMethods(names), wanted)
}

func formatMethods(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0] + " method"
	}
	return strings.Join(names[:last], ", ") + " and " + names[last] + " methods"
}
