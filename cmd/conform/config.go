package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// readSettings returns the settings from the --config file at path, which may be "", and from the --set pairs, which override the
// file. The notes tell the user which fields were used, and warn of mistakes in the file.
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
	c, err := readConfig(path)
	if err != nil {
		return nil, nil, fmt.Errorf("--config %s: %w", path, err)
	}
	var uses []string
	for _, f := range backoffFields {
		seconds, given := c.seconds(f)
		_, overridden := settings[f.setting]
		switch {
		case overridden && given:
			uses = append(uses, fmt.Sprintf("--set overrides %s=%d", f.name, seconds))
		case given:
			uses = append(uses, fmt.Sprintf("used %s=%d", f.name, seconds))
		case !overridden:
			uses = append(uses, fmt.Sprintf("%s is not set, so it defaults to %d", f.name, seconds))
		}
		if !overridden {
			settings[f.setting] = fmt.Sprint(seconds, "s")
		}
	}
	notes = []string{path + ": " + c.prefix() + strings.Join(append(uses, "a queue ignores the other fields"), "; ")}
	for _, reason := range c.startupErrors() {
		notes = append(notes, fmt.Sprintf("%s: warning: kube-scheduler would refuse this configuration: %s", path, reason))
	}
	return settings, notes, nil
}

// readScheduler returns the whole KubeSchedulerConfiguration in a file as JSON, or "" if path is "".
func readScheduler(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	c, err := readConfig(path)
	if err != nil {
		return "", fmt.Errorf("--config %s: %w", path, err)
	}
	text, err := json.Marshal(c.object)
	return string(text), err
}

func checkSettings(key, value string) error { return new(trace.Settings).Limit(key, value) }

// backoffField is a field of KubeSchedulerConfiguration, with the setting of a trace that it maps to.
type backoffField struct {
	name, setting string
	byDefault     time.Duration
}

var (
	initialBackoff = backoffField{"podInitialBackoffSeconds", "initial-backoff", trace.DefaultSettings().InitialBackoff}
	maxBackoff     = backoffField{"podMaxBackoffSeconds", "max-backoff", trace.DefaultSettings().MaxBackoff}
	backoffFields  = []backoffField{initialBackoff, maxBackoff}
)
