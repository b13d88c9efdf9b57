package gauges

import (
	"container/list"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// Lengths returns the length of each map, slice and list.List in a queue, keyed by field path, as [target.Holder] needs.
// The queue must be a pointer, or an interface that holds a pointer. Lengths takes no lock.
// It only looks inside structs from the queue's own package, its sibling packages and the packages below them.
func Lengths[Queue any](queue Queue) map[string]int {
	root := reflect.ValueOf(queue)
	w := walk{pkg: root.Elem().Type().PkgPath(), lengths: make(map[string]int, 16), seen: map[pointer]bool{}}
	w.visit(root, "")
	return w.lengths
}

type walk struct {
	pkg     string
	lengths map[string]int
	seen    map[pointer]bool
}

// pointer identifies a visited value. It includes the type, because a struct has the same address as its first field.
type pointer struct {
	address uintptr
	to      reflect.Type
}

func (w walk) owns(pkg string) bool {
	return strings.HasPrefix(pkg+"/", w.pkg+"/") || strings.HasPrefix(pkg, path.Dir(w.pkg)+"/")
}

func (w walk) visit(v reflect.Value, name string) {
	switch kind := v.Kind(); {
	case kind == reflect.Map || kind == reflect.Slice:
		w.lengths[name] = v.Len()
	case kind == reflect.Interface:
		w.visit(v.Elem(), name)
	case kind == reflect.Pointer && !w.seen[pointer{v.Pointer(), v.Type()}]:
		w.seen[pointer{v.Pointer(), v.Type()}] = true
		w.visit(v.Elem(), name)
	case kind != reflect.Struct:
	case v.Type() == reflect.TypeFor[list.List]():
		w.lengths[name] = int(v.FieldByName("len").Int())
	default:
		for _, field := range w.fieldsOf(v.Type(), name) {
			w.visit(v.Field(field.index), field.path)
		}
	}
}

type field struct {
	index int
	path  string
}

type structAt struct {
	pkg, path string
	t         reflect.Type
}

// knownFields maps a structAt to the result of fieldsOf. Lengths runs twice in each trace, and reflection on types is slow.
var knownFields sync.Map

// fieldsOf returns the fields of a struct that may hold a length. It returns none for a struct of another project.
func (w walk) fieldsOf(t reflect.Type, name string) (fields []field) {
	key := structAt{w.pkg, name, t}
	if known, ok := knownFields.Load(key); ok {
		return known.([]field)
	}
	for i := 0; i < t.NumField() && w.owns(t.PkgPath()); i++ {
		if slices.Contains([]reflect.Kind{reflect.Map, reflect.Slice, reflect.Interface, reflect.Pointer, reflect.Struct}, t.Field(i).Type.Kind()) {
			fields = append(fields, field{i, strings.TrimPrefix(name+"."+t.Field(i).Name, ".")})
		}
	}
	knownFields.Store(key, fields)
	return fields
}
