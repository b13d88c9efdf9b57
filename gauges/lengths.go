package gauges

import (
	"container/list"
	"path"
	"reflect"
	"strings"
)

// Lengths returns the length of each map, slice and list.List in a queue, keyed by field path, as [target.Holder] needs.
// The queue must be a pointer, or an interface that holds a pointer. Lengths takes no lock.
// It only looks inside structs from the queue's own package, its sibling packages and the packages below them.
func Lengths[Queue any](queue Queue) map[string]int {
	root := reflect.ValueOf(queue)
	w := walk{pkg: root.Elem().Type().PkgPath(), lengths: map[string]int{}, seen: map[pointer]bool{}}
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
	case w.owns(v.Type().PkgPath()):
		for i := range v.NumField() {
			w.visit(v.Field(i), strings.TrimPrefix(name+"."+v.Type().Field(i).Name, "."))
		}
	}
}
