package gauges

import (
	"container/list"
	"path"
	"reflect"
	"strings"
)

// Lengths returns the length of each map, slice and list in a queue, by the fields that lead to it. It is for
// [target.Holder]. It looks into the types of the queue's package and of those beside it, and takes no lock.
func Lengths[Queue any](queue Queue) map[string]int {
	root := reflect.ValueOf(queue)
	w := walk{folder: path.Dir(reflect.Indirect(root).Type().PkgPath()), lengths: map[string]int{}, seen: map[uintptr]bool{}}
	w.visit(root, "")
	return w.lengths
}

type walk struct {
	folder  string
	lengths map[string]int
	seen    map[uintptr]bool
}

func (w walk) visit(v reflect.Value, name string) {
	switch kind := v.Kind(); {
	case kind == reflect.Map || kind == reflect.Slice:
		w.lengths[name] = v.Len()
	case kind == reflect.Interface:
		w.visit(v.Elem(), name)
	case kind == reflect.Pointer && !w.seen[v.Pointer()]:
		w.seen[v.Pointer()] = true
		w.visit(v.Elem(), name)
	case kind != reflect.Struct:
	case v.Type() == reflect.TypeFor[list.List]():
		w.lengths[name] = (*list.List)(v.Addr().UnsafePointer()).Len()
	case strings.HasPrefix(v.Type().PkgPath(), w.folder):
		for i := range v.NumField() {
			w.visit(v.Field(i), strings.TrimPrefix(name+"."+v.Type().Field(i).Name, "."))
		}
	}
}
