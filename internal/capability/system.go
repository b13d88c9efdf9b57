package capability

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// System is the part of a [target.SystemSpec] that can be sent to another process.
type System struct {
	Rules    []target.RuleInfo
	Minimums []target.Minimum
	Corpus   []NamedTrace
}

// NamedTrace is one trace of a corpus, with its name.
type NamedTrace struct {
	Name  string
	Trace trace.Trace
}

var ruleName = regexp.MustCompile(`^[a-z-]+/[a-z-]+$`)

// OfSystem describes a target that is a whole system. It fails if the target's rules or steps are missing or invalid.
func OfSystem(t target.Target) (Info, error) {
	system := &System{Minimums: t.System.Minimums}
	for _, rule := range t.System.Rules {
		if !ruleName.MatchString(rule.Name) || rule.AfterStep == nil && rule.AtEnd == nil {
			return Info{}, fmt.Errorf("the system's rule %q needs a name such as \"cluster/capacity\", and an AfterStep or AtEnd function", rule.Name)
		}
		system.Rules = append(system.Rules, rule.RuleInfo)
	}
	if t.System.Corpus != nil {
		for name, stored := range t.System.Corpus {
			system.Corpus = append(system.Corpus, NamedTrace{name, stored})
		}
	}
	if len(t.Steps) == 0 || len(system.Rules) == 0 {
		return Info{}, errors.New("a target that is a whole system needs Steps and Rules")
	}
	byTraits, err := capabilitiesOf(nil, t.Traits)
	custom, stepsErr := StepsOf(t)
	return Info{Capabilities: byTraits | CustomStepping, Features: t.Features, Custom: custom, Traits: t.Traits, Standard: true, System: system}, errors.Join(err, stepsErr)
}
