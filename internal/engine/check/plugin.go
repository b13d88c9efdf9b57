package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/target"
)

// PluginWake is the rule of a scheduler with real plugins. Its symptom is PLUGIN.EVENT.REASON.
var PluginWake = &Rule{
	Name:     "plugin/wake",
	Sentence: "Once the scheduler is at rest, no parked pod could be placed.",
	Needs:    profile.Auditing,
	TooFew: "the plugins refused too few pods to tell whether they wake them; " +
		"declare the labels, annotations and resources that they read, with values that make them refuse a pod",
	State: func(p *Pass) {
		p.Checked(p.After.Audit.Examined)
		if s := p.After.Audit.Stranded; s != nil {
			v := finding.Violation{About: s.Pod, Want: "on " + s.Node, Got: s.Story, Details: s.Details}
			if p.Detail && s.Evidence != nil {
				v.Evidence = s.Evidence()
			}
			p.adopt(symptomOf(s), v)
		}
	},
}

var unfitForID = regexp.MustCompile(`[^\w-]+`)

func symptomOf(s *target.Stranded) string {
	parts := []string{s.Plugin, s.Event, s.Reason}
	for i, part := range parts {
		parts[i] = unfitForID.ReplaceAllString(part, "-")
	}
	return strings.TrimRight(strings.Join(parts, "."), ".")
}

// PluginOf returns the plugin that a finding blames, or "".
func PluginOf(id string) string {
	symptom, blames := strings.CutPrefix(id, PluginWake.Name+":")
	if !blames {
		return ""
	}
	plugin, _, _ := strings.Cut(symptom, ".")
	return plugin
}

// Concerns reports whether the rule is about targets of this kind at all. Reports leave out those that are not.
func (r *Rule) Concerns(can profile.Capability) bool {
	return strings.HasPrefix(r.Name, "crash/") || r == DataRace || can.Has(profile.Auditing) == (r == PluginWake)
}

// auditedPods returns the places of an audit's pods. Only that of a stranded one is wrong.
func auditedPods(audit *target.Audit) (values []finding.Value) {
	if audit == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(audit.Pods)) {
		v := finding.Value{Name: name, Model: audit.Pods[name], Real: audit.Pods[name]}
		if s := audit.Stranded; s != nil && s.Pod == name {
			v.Model, v.Wrong = "on "+s.Node, true
		}
		values = append(values, v)
	}
	return values
}
