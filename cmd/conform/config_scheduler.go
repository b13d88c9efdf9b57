package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/queueconform/queueconform/internal/usertext"
)

const (
	wantedGroup   = "kubescheduler.config.k8s.io/"
	wantedVersion = wantedGroup + "v1"
)

// topFields are the valid top-level fields of a KubeSchedulerConfiguration.
var topFields = []string{
	"apiVersion", "kind", initialBackoff.name, maxBackoff.name, "clientConnection", "delayCacheUntilActive", "enableContentionProfiling",
	"enableProfiling", "extenders", "leaderElection", "parallelism", "percentageOfNodesToScore", "profiles",
}

// maxConfigBytes is enough for a rendered Helm chart. There is a limit because parsing YAML takes many times its size in memory.
const maxConfigBytes = 16 << 20

// configuration is a KubeSchedulerConfiguration.
type configuration struct{ document }

// readConfig returns the configuration in a file, or an error if its backoff fields are invalid.
func readConfig(path string) (configuration, error) {
	text, err := usertext.ReadTextUpTo(path, maxConfigBytes)
	if err != nil {
		return configuration{}, errors.Unwrap(err)
	}
	d, err := findConfig(text)
	if err != nil {
		return configuration{}, err
	}
	c := configuration{d}
	if err := c.validate(); err != nil {
		return c, fmt.Errorf("%s%w", c.prefix(), err)
	}
	return c, nil
}

// prefix returns the start of a message about the configuration: its ConfigMap and key, or "" if it is not in a ConfigMap.
func (c configuration) prefix() string {
	if c.origin == "" {
		return ""
	}
	return c.origin + ": "
}

// seconds returns a field's value, or its default if the file does not set it.
func (c configuration) seconds(f backoffField) (n int64, given bool) {
	if value := get[*int64](c.object, f.name); value != nil {
		return *value, true
	}
	return int64(f.byDefault / time.Second), false
}

func (c configuration) validate() error {
	if version := get[string](c.object, "apiVersion"); !strings.HasPrefix(version, wantedGroup) {
		return fmt.Errorf("apiVersion is %q, not %s", version, wantedVersion)
	}
	for _, name := range slices.Sorted(maps.Keys(c.object)) {
		// Only the backoff fields start with "pod", so any other such name is a misspelling of them.
		if value := string(c.object[name]); strings.HasPrefix(strings.ToLower(name), "pod") && value != "null" {
			if err := validateBackoff(name, value); err != nil {
				return err
			}
		}
	}
	initial, hasInitial := c.seconds(initialBackoff)
	_, hasMax := c.seconds(maxBackoff)
	switch {
	case initial == 0:
		return fmt.Errorf("%s must be more than 0", initialBackoff.name)
	case hasInitial && hasMax:
		return c.checkOrder()
	default:
		return nil
	}
}

func validateBackoff(name, value string) error {
	i := slices.IndexFunc(backoffFields, func(f backoffField) bool { return f.name == name })
	if i < 0 {
		return usertext.Unknown("field", name, []string{initialBackoff.name, maxBackoff.name})
	}
	if n, err := strconv.ParseInt(value, 10, 64); err != nil || n < 0 {
		return fmt.Errorf("%s must be a whole number of seconds, not %s", name, usertext.Clip(value))
	}
	if err := checkSettings(backoffFields[i].setting, value+"s"); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (c configuration) checkOrder() error {
	initial, _ := c.seconds(initialBackoff)
	most, _ := c.seconds(maxBackoff)
	if most < initial {
		return fmt.Errorf("%s (%d) is less than %s (%d)", maxBackoff.name, most, initialBackoff.name, initial)
	}
	return nil
}

// startupErrors lists the mistakes that would stop kube-scheduler from starting, but do not stop conform from checking a queue.
func (c configuration) startupErrors() []string {
	var reasons []string
	if version := get[string](c.object, "apiVersion"); version != wantedVersion {
		reasons = append(reasons, fmt.Sprintf("apiVersion is %q, not %s", version, wantedVersion))
	}
	if !c.isFirst {
		reasons = append(reasons, "kube-scheduler reads only the first document of a file")
	}
	if _, err := yaml.YAMLToJSONStrict(c.source); err != nil && isYAML(c.source) {
		reasons = append(reasons, "a key is repeated (conform uses the last value): "+strings.Join(strings.Fields(err.Error()), " "))
	}
	for _, name := range slices.Sorted(maps.Keys(c.object)) {
		if !slices.Contains(topFields, name) {
			reasons = append(reasons, usertext.Unknown("field", name, topFields).Error())
		}
	}
	for _, f := range backoffFields {
		if slices.ContainsFunc(get[[]object](c.object, "profiles"), func(profile object) bool { return profile[f.name] != nil }) {
			reasons = append(reasons, f.name+" belongs at the top, not in a profile")
		}
	}
	if err := c.checkOrder(); err != nil {
		reasons = append(reasons, err.Error())
	}
	return reasons
}

// isYAML reports whether the YAML parser accepts text. It rejects a few valid JSON documents.
func isYAML(text []byte) bool {
	_, err := yaml.YAMLToJSON(text)
	return err == nil
}
