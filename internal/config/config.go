// Package config reads a run's settings and feature gates as kube-scheduler's users write them.
package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/queueconform/queueconform/internal/spelling"
	"github.com/queueconform/queueconform/trace"
)

const (
	wantedKind  = "KubeSchedulerConfiguration"
	wantedGroup = "kubescheduler.config.k8s.io/"
)

// fields maps the fields that matter to a queue to the settings that they give.
var fields = map[string]string{"podInitialBackoffSeconds": "initial-backoff", "podMaxBackoffSeconds": "max-backoff"}

// Settings returns the settings that a file and some KEY=VALUE pairs fix. A
// pair beats the file, whatever its value. The note says what the file gave. The path may be empty.
func Settings(path string, pairs []string) (settings map[string]string, note string, err error) {
	settings = map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		if err := check(key, value); err != nil {
			return nil, "", fmt.Errorf("--set: %w", err)
		}
		settings[key] = value
	}
	if path == "" {
		return settings, "", nil
	}
	seconds, err := read(path)
	if err != nil {
		return nil, "", fmt.Errorf("--config %s: %w", path, err)
	}
	var uses []string
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		n, given := seconds[field]
		switch _, beaten := settings[fields[field]]; {
		case !given && !beaten:
			uses = append(uses, field+" is not set, so it varies")
		case !given:
		case beaten:
			uses = append(uses, fmt.Sprintf("--set overrides %s=%d", field, n))
		default:
			settings[fields[field]] = fmt.Sprint(n, "s")
			uses = append(uses, fmt.Sprintf("used %s=%d", field, n))
		}
	}
	return settings, path + ": " + strings.Join(append(uses, "no other field is read"), "; "), nil
}

func check(key, value string) error { return new(trace.Settings).Set(key, value) }

type document map[string]json.RawMessage

func (d document) text(field string) (value string) {
	_ = json.Unmarshal(d[field], &value) // Anything but a string counts as missing.
	return value
}

// read returns the backoff fields of the one configuration in a file.
func read(path string) (map[string]int64, error) {
	doc, err := findConfiguration(path)
	if err != nil {
		return nil, err
	}
	if version := doc.text("apiVersion"); !strings.HasPrefix(version, wantedGroup) {
		return nil, fmt.Errorf("apiVersion is %q, not %sv1", version, wantedGroup)
	}
	seconds := map[string]int64{}
	for _, field := range slices.Sorted(maps.Keys(doc)) {
		raw := string(doc[field])
		if !strings.HasPrefix(strings.ToLower(field), "pod") || raw == "null" {
			continue
		}
		// No other field of the configuration starts with "pod", so this one is a misspelling.
		if fields[field] == "" {
			return nil, spelling.Unknown("field", field, slices.Sorted(maps.Keys(fields)))
		}
		n, err := strconv.ParseInt(raw, 10, 64)
		if err != nil || n < 0 {
			return nil, fmt.Errorf("%s must be a whole number of seconds, not %s", field, spelling.Clip(raw))
		}
		if err := check(fields[field], raw+"s"); err != nil {
			return nil, fmt.Errorf("%s: %w", field, err)
		}
		seconds[field] = n
	}
	return seconds, validate(seconds)
}

// validate refuses what kube-scheduler would not start with.
func validate(seconds map[string]int64) error {
	initial, hasInitial := seconds["podInitialBackoffSeconds"]
	most, hasMost := seconds["podMaxBackoffSeconds"]
	switch {
	case hasInitial && initial == 0:
		return errors.New("podInitialBackoffSeconds must be more than 0")
	case hasMost && most < initial:
		return fmt.Errorf("podMaxBackoffSeconds (%d) is less than podInitialBackoffSeconds (%d)", most, initial)
	}
	return nil
}

func findConfiguration(path string) (found document, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	decoder := yaml.NewYAMLOrJSONDecoder(transform.NewReader(bytes.NewReader(text), unicode.BOMOverride(transform.Nop)), 4096)
	var kinds []string
	for n := 1; ; n++ {
		var raw json.RawMessage
		var doc document
		switch err := decoder.Decode(&raw); {
		case errors.Is(err, io.EOF) && found != nil:
			return found, nil
		case errors.Is(err, io.EOF):
			return nil, fmt.Errorf("no document has the kind %s; the kinds in the file are %q", wantedKind, kinds)
		case err != nil:
			return nil, fmt.Errorf("document %d: %w", n, err)
		case len(raw) > 0 && json.Unmarshal(raw, &doc) != nil:
			return nil, fmt.Errorf("document %d is not an object with a kind", n)
		case doc.text("kind") == wantedKind && found != nil:
			return nil, fmt.Errorf("two documents have the kind %s; keep one", wantedKind)
		case doc.text("kind") == wantedKind:
			found = doc
		case doc != nil:
			kinds = append(kinds, doc.text("kind"))
		}
	}
}

// FeatureGates reads lists such as "A=true,B=false". Only the target can say whether it has a gate.
func FeatureGates(lists []string) (trace.Features, error) {
	features := trace.Features{}
	for pair := range strings.SplitSeq(strings.Join(lists, ","), ",") {
		if strings.TrimSpace(pair) == "" {
			continue
		}
		name, value, _ := strings.Cut(pair, "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		on, err := strconv.ParseBool(value)
		if err != nil {
			return nil, fmt.Errorf("--feature-gates: %s takes =true or =false, not %q", name, value)
		}
		features[trace.Feature(name)] = on
	}
	return features, nil
}
