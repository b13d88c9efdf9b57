package plugintest

import (
	"reflect"
	"strings"
	"sync"
)

// Virtual time stops while a goroutine waits for a mutex. So a write must not be held if the plugin that sent it has taken a lock,
// or the next caller of that plugin would hang the trace.

// holdsLock reports whether a mutex in one of the suite's plugins is locked.
func (c *cluster) holdsLock() bool {
	for name, plugin := range c.plugins {
		if (c.suite.Plugins[name] != nil || c.suite.Others[name] != nil) && hasLockedMutex(reflect.ValueOf(plugin), deepestMutex) {
			return true
		}
	}
	return false
}

// deepestMutex limits the fields and pointers that are followed, which also ends any cycle.
const deepestMutex = 8

// hasLockedMutex searches a value's fields. It skips the types of Kubernetes, which hold no lock during a write.
func hasLockedMutex(v reflect.Value, depth int) bool {
	switch {
	case depth == 0 || !v.IsValid() || strings.HasPrefix(v.Type().PkgPath(), "k8s.io/") && v.Kind() == reflect.Struct:
		return false
	case v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface:
		return hasLockedMutex(v.Elem(), depth-1)
	case v.Kind() != reflect.Struct:
		return false
	case v.Type().PkgPath() == "sync":
		return v.CanAddr() && isLocked(reflect.NewAt(v.Type(), v.Addr().UnsafePointer()))
	}
	for i := range v.NumField() {
		if hasLockedMutex(v.Field(i), depth-1) {
			return true
		}
	}
	return false
}

func isLocked(pointer reflect.Value) bool {
	mutex, isMutex := pointer.Interface().(interface {
		sync.Locker
		TryLock() bool
	})
	if !isMutex {
		return false
	}
	if !mutex.TryLock() {
		return true
	}
	mutex.Unlock()
	return false
}
