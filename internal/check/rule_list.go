package check

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/usertext"
	"github.com/queueconform/queueconform/target"
)

// Rules is a list of rules, in the order in which reports show them.
type Rules []*Rule

var builtIn = numbered(
	onePlaceRule, inFlightRule, gatesRule, wakeRule, activateRule,
	pendingGaugeRule, pluginGaugeRule, incomingRule, inFlightGaugeRule, entryGaugeRule, profileGaugeRule, callCounterRule, summaryRule,
	popOrderRule, latestRule, backoffRule, timeoutRule, popReturnsRule, drainRule, closeRule,
	nominationRule, groupMemberRule, groupEntryRule, groupObjectRule, countedOnceRule, publishedRule, Scheduled, reservedRule,
	lookupRule, signatureRule, historyRule, flushedRule, freedRule,
	unchangedRule, RaceOutcome, DataRace, Panic, Hang, leakRule, Error, Expect,
)

func numbered(rules ...*Rule) Rules {
	for i, rule := range rules {
		rule.index = i
	}
	return rules
}

// All returns the built-in rules, followed by the given rules of whole systems.
func All(ofSystems ...target.RuleInfo) Rules {
	rules := slices.Clone(builtIn)
	for _, info := range ofSystems {
		rules = append(rules, &Rule{Name: info.Name, Sentence: info.Sentence, Feature: info.Feature})
	}
	return rules
}

// RulesOf returns the rules that apply to a target. For a whole system, its own rules replace the rules about queues.
func RulesOf(info capability.Info) Rules {
	if info.System == nil {
		return All()
	}
	ofSystem := All(info.System.Rules...)[len(builtIn):]
	return append(ofSystem, slices.DeleteFunc(All(), func(r *Rule) bool { return !r.anyTarget })...)
}

// RuleName returns the name of the rule in a finding's id.
func RuleName(id string) string {
	name, _, _ := strings.Cut(id, ":")
	return name
}

// Of returns the rule for a finding id or a rule name, or nil.
func (rules Rules) Of(id string) *Rule {
	name := RuleName(id)
	if i := slices.IndexFunc(rules, func(r *Rule) bool { return r.Name == name }); i >= 0 {
		return rules[i]
	}
	return nil
}

// Names returns the name of each rule.
func (rules Rules) Names() (names []string) {
	for _, rule := range rules {
		names = append(names, rule.Name)
	}
	return names
}

// ValidID returns an error unless one of the rules can produce a finding with this id.
func (rules Rules) ValidID(id string) error {
	if _, symptom, ok := strings.Cut(id, ":"); ok && rules.Of(id) != nil && rules.Of(id).allows(symptom) {
		return nil
	}
	var valid []string
	for _, r := range rules {
		for _, symptom := range r.Symptoms {
			valid = append(valid, r.ID(symptom))
		}
	}
	return usertext.Unknown("finding id", id, valid)
}
