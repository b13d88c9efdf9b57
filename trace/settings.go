package trace

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/usertext"
)

// Settings are the durations that a queue is constructed with.
type Settings struct {
	InitialBackoff time.Duration
	// MaxBackoff caps the backoff. Zero turns backoff off.
	MaxBackoff time.Duration
	// MaxUnschedulable is the timeout after which a parked pod is woken.
	MaxUnschedulable time.Duration
}

// DefaultSettings returns kube-scheduler's defaults, which hold where a trace sets nothing.
func DefaultSettings() Settings {
	return Settings{InitialBackoff: time.Second, MaxBackoff: 10 * time.Second, MaxUnschedulable: 5 * time.Minute}
}

// Set changes one setting. The key and the value are written as on a trace's set line, as in Set("max-backoff", "5s").
func (s *Settings) Set(key, value string) error {
	field := s.field(key)
	if field == nil {
		return usertext.Unknown("setting", key, []string{"initial-backoff", "max-backoff", "max-unschedulable"})
	}
	d, err := parseDuration(value)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", key, err)
	case d > maxSetting:
		return fmt.Errorf("%s: %s is past the limit of %s", key, value, formatDuration(maxSetting))
	case d == 0 && field == &s.MaxUnschedulable:
		return fmt.Errorf("%s must be more than 0", key)
	}
	*field = d
	return nil
}

func (s *Settings) field(key string) *time.Duration {
	switch key {
	case "initial-backoff":
		return &s.InitialBackoff
	case "max-backoff":
		return &s.MaxBackoff
	case "max-unschedulable":
		return &s.MaxUnschedulable
	default:
		return nil
	}
}

// Limit is like [Settings.Set], but also takes a range such as "1s..1m", "1s.." or "..1m". It moves the setting into that range.
func (s *Settings) Limit(key, limit string) error {
	from, to, isRange := strings.Cut(limit, "..")
	if !isRange || from == "" && to == "" {
		return s.Set(key, limit)
	}
	var lowest, highest Settings
	if err := cmp.Or(lowest.Set(key, cmp.Or(from, "1ms")), highest.Set(key, cmp.Or(to, formatDuration(maxSetting)))); err != nil {
		return err
	}
	if from == "" {
		lowest = Settings{}
	}
	if *lowest.field(key) > *highest.field(key) {
		return fmt.Errorf("%s: the range %s is empty", key, limit)
	}
	*s.field(key) = min(max(*s.field(key), *lowest.field(key)), *highest.field(key))
	return nil
}

func (s Settings) String() string {
	return "initial-backoff=" + formatDuration(s.InitialBackoff) +
		" max-backoff=" + formatDuration(s.MaxBackoff) +
		" max-unschedulable=" + formatDuration(s.MaxUnschedulable)
}

// Feature is the name of a feature gate, as Kubernetes spells it.
type Feature string

// The feature gates that the suite knows.
const (
	PopFromBackoff  Feature = "SchedulerPopFromBackoffQ"
	GenericWorkload Feature = "GenericWorkload"
	PublishNode     Feature = "NominatedNodeNameForExpectation"
	// CompositeGroups can be on only if GenericWorkload is on too.
	CompositeGroups Feature = "CompositePodGroup"
	PreHints        Feature = "SchedulerPreQueueingHints"
	AsyncCalls      Feature = "SchedulerAsyncAPICalls"
)

// KnownFeatures returns the feature gates that a trace can set on a feature line.
func KnownFeatures() []Feature {
	return []Feature{PopFromBackoff, GenericWorkload, PublishNode, CompositeGroups, PreHints, AsyncCalls}
}

// Features maps feature gates to whether they are on.
type Features map[Feature]bool
