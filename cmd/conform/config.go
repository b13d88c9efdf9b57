// Package config reads a run's settings and feature gates as kube-scheduler's users write them.
package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// readSettings returns the settings that a file and some KEY=VALUE pairs fix. A pair beats the file,
// whatever its value. The notes say what the file gave, and warn of its faults. The path may be empty.
func readSettings(path string, pairs []string) (settings map[string]string, notes []string, err error) {
	settings = map[string]string{}
	for _, pair := range pairs {
		key, value, _ := strings.Cut(pair, "=")
		if err := checkSettings(key, value); err != nil {
			return nil, nil, fmt.Errorf("--set: %w", err)
		}
		settings[key] = value
	}
	if path == "" {
		return settings, nil, nil
	}
	c, err := read(path)
	if err != nil {
		return nil, nil, fmt.Errorf("--config %s: %w", path, err)
	}
	var uses []string
	for _, f := range fields {
		seconds, given := c.seconds(f)
		_, beaten := settings[f.setting]
		switch {
		case beaten && given:
			uses = append(uses, fmt.Sprintf("--set overrides %s=%d", f.name, seconds))
		case given:
			uses = append(uses, fmt.Sprintf("used %s=%d", f.name, seconds))
		case !beaten:
			uses = append(uses, fmt.Sprintf("%s is not set, so it is %d", f.name, seconds))
		}
		if !beaten {
			settings[f.setting] = fmt.Sprint(seconds, "s")
		}
	}
	notes = []string{path + ": " + c.prefix() + strings.Join(append(uses, "a queue takes no other field"), "; ")}
	for _, refusal := range c.refusals() {
		notes = append(notes, fmt.Sprintf("%s: warning: kube-scheduler would refuse this configuration: %s", path, refusal))
	}
	return settings, notes, nil
}

// readScheduler returns the whole configuration in a file, as JSON. The path may be empty.
func readScheduler(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	c, err := read(path)
	if err != nil {
		return "", fmt.Errorf("--config %s: %w", path, err)
	}
	text, err := json.Marshal(c.object)
	return string(text), err
}

func checkSettings(key, value string) error { return new(trace.Settings).Set(key, value) }

// field is one of a configuration's fields that matter to a queue.
type field struct {
	name, setting string
	byDefault     time.Duration
}

var (
	initialBackoff = field{"podInitialBackoffSeconds", "initial-backoff", trace.DefaultSettings().InitialBackoff}
	maxBackoff     = field{"podMaxBackoffSeconds", "max-backoff", trace.DefaultSettings().MaxBackoff}
	fields         = []field{initialBackoff, maxBackoff}
)
