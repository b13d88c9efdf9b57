package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"
)

const wantedKind = "KubeSchedulerConfiguration"

// object is a Kubernetes object, with its fields left undecoded.
type object map[string]json.RawMessage

// get decodes one field of an object. A field that is missing or has another type gives the zero value.
func get[T any](o object, field string) (value T) {
	_ = json.Unmarshal(o[field], &value)
	return value
}

func (o object) kind() string { return get[string](o, "kind") }

// document is a top-level object in a file or in a ConfigMap value.
type document struct {
	object
	// source is the document's text. isFirst is true if it is the first object in its file or ConfigMap value.
	source  []byte
	isFirst bool
	// origin names the ConfigMap and key that hold the document, or is "".
	origin string
}

// documents returns the objects in some YAML or JSON.
func documents(text []byte) ([]document, error) {
	var all []document
	parts := yaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(text)))
	for n := 1; ; n++ {
		source, err := parts.Read()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		var objects []object
		if err == nil {
			objects, err = decode(source)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", n, err)
		}
		for _, o := range objects {
			all = append(all, document{object: o, source: source, isFirst: len(all) == 0})
		}
	}
}

// decode returns the objects between two "---" separators: at most one in YAML, and any number in JSON.
func decode(source []byte) ([]object, error) {
	var objects []object
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(source), 4096)
	for {
		var raw json.RawMessage
		var o object
		switch err := decoder.Decode(&raw); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case len(raw) > 0 && json.Unmarshal(raw, &o) != nil:
			return nil, errors.New("it is not an object with a kind")
		case o != nil:
			objects = append(objects, o)
		}
	}
}

// findConfig returns the only KubeSchedulerConfiguration in a file. It searches Lists and ConfigMaps only if there is none at the
// top level.
func findConfig(text []byte) (document, error) {
	all, err := documents(text)
	if err != nil {
		return document{}, err
	}
	var s configSearch
	s.keep(all, "")
	if len(s.found) > 1 {
		return document{}, fmt.Errorf("two documents have the kind %s; keep one", wantedKind)
	}
	if len(s.found) == 1 {
		return s.found[0], nil
	}
	for _, d := range all {
		s.inside(d.object, d.kind())
	}
	switch {
	case len(s.found) == 1:
		return s.found[0], nil
	case len(s.found) > 1:
		return document{}, fmt.Errorf("both %s and %s hold a %s; keep one", s.found[0].origin, s.found[1].origin, wantedKind)
	case s.unreadable != nil:
		return document{}, s.unreadable
	default:
		return document{}, fmt.Errorf("no document has the kind %s, and no ConfigMap holds one; the kinds in the file are %q", wantedKind, slices.Compact(s.kinds))
	}
}

// configSearch collects the configurations in a file, and details for the error message in case there is none.
type configSearch struct {
	found      []document
	kinds      []string
	unreadable error
}

func (s *configSearch) keep(documents []document, origin string) {
	for _, d := range documents {
		if d.kind() == wantedKind {
			d.origin = origin
			s.found = append(s.found, d)
		}
	}
}

func (s *configSearch) inside(o object, kind string) {
	s.kinds = append(s.kinds, kind)
	if itemKind, isList := strings.CutSuffix(kind, "List"); isList {
		// The API server leaves out the kind of each item.
		for _, item := range get[[]object](o, "items") {
			s.inside(item, cmp.Or(item.kind(), itemKind))
		}
	}
	if kind != "ConfigMap" {
		return
	}
	data := get[map[string]string](o, "data")
	for _, key := range slices.Sorted(maps.Keys(data)) {
		origin := fmt.Sprintf("ConfigMap %q, key %q", get[string](get[object](o, "metadata"), "name"), key)
		held, err := documents([]byte(data[key]))
		// A ConfigMap value can be any text, so a parse error matters only if the value mentions KubeSchedulerConfiguration.
		if err != nil && strings.Contains(data[key], wantedKind) {
			s.unreadable = fmt.Errorf("%s: %w", origin, err)
		}
		s.keep(held, origin)
	}
}
