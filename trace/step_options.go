package trace

import (
	"regexp"
	"slices"
	"strings"
)

// Options returns the option words of a step, such as "error" or "priority", without names and values.
// For "do pod a repels=x" it returns "pod", "pod:repels" and "pod:repels=x".
func (s Step) Options() (options []string) {
	switch s.Op {
	case Advance, Expect, Delete, Done, Withdraw, Ungate:
		return nil
	case Do:
		return customOptions(s.Words)
	}
	const nameless = "?"
	for _, name := range []*string{&s.Pod, &s.Group, &s.Node} {
		if *name != "" {
			*name = nameless
		}
	}
	s.Concurrent, s.Others = false, slices.Repeat([]string{nameless}, len(s.Others))
	for _, word := range strings.Fields(s.String())[1:] {
		if word != nameless {
			option, _, _ := strings.Cut(word, "=")
			options = append(options, option)
		}
	}
	return options
}

// customOption matches an option of a custom step: "late", or the key of "cpu=2". It does not match a name such as "a" or "n1".
var customOption = regexp.MustCompile(`^([^=]+)=|^([a-z-]{2,})$`)

func customOptions(words []string) (options []string) {
	for i, word := range words {
		if i == 0 {
			options = append(options, word)
		} else if match := customOption.FindStringSubmatch(word); match != nil {
			options = append(options, words[0]+":"+match[1]+match[2], words[0]+":"+word)
		}
	}
	return options
}

// Options returns every word that [Step.Options] can return for this type of step. It returns nil for a custom step.
func (o Op) Options() (options []string) {
	for _, option := range grammar[o].options {
		if option.word != "" {
			options = append(options, strings.TrimSuffix(option.word, "="))
		}
	}
	return options
}
