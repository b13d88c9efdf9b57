package trace

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/queueconform/queueconform/internal/usertext"
)

// option is an optional word after a step's operands. If word ends in "=", a value follows.
// If word is empty, the value stands alone.
type option struct {
	word string
	read func(s *Step, value string) error
	// write returns one value for each time that the option appears in the step's text.
	write func(s *Step) []string
}

var (
	errorFlag = flag("error", func(s *Step) *bool { return &s.Error })
	waiting   = flag("wait", func(s *Step) *bool { return &s.Wait })
	exclusive = flag("exclusive", func(s *Step) *bool { return &s.Exclusive })

	secondProfile = flag("second-profile", func(s *Step) *bool { return &s.SecondProfile })

	otherPod  = option{"", readOther, func(s *Step) []string { return s.Others }}
	exceptPod = option{"except=", readOther, otherPod.write}
	parent    = option{"parent=", parentGroup.read, func(s *Step) []string { return once(s.Parent != "", s.Parent) }}
	inGroup   = option{"group=", group.read, func(s *Step) []string { return once(s.Group != "", s.Group) }}
	onlyPod   = option{"only=", pod.read, func(s *Step) []string { return once(s.Pod != "", s.Pod) }}

	noRejector = option{"error", errorFlag.read, func(s *Step) []string { return once(s.Plugins == 0, "") }}

	priority = option{
		word: "priority=",
		read: func(s *Step, value string) error {
			n, err := strconv.ParseInt(value, 10, 32)
			if err != nil {
				return fmt.Errorf("priority takes a whole number of 32 bits, not %s", quote(value))
			}
			s.Priority = int32(n)
			return nil
		},
		write: func(s *Step) []string { return once(s.Priority != 0, strconv.Itoa(int(s.Priority))) },
	}
	newPriority = option{
		word:  priority.word,
		read:  func(s *Step, value string) error { s.SetsPriority = true; return priority.read(s, value) },
		write: func(s *Step) []string { return once(s.SetsPriority, strconv.Itoa(int(s.Priority))) },
	}
	nominated = option{
		word: "nominated=",
		read: func(s *Step, value string) error {
			s.Changes |= Nominated
			if value == "" {
				return nil
			}
			return node.read(s, value)
		},
		write: func(s *Step) []string { return once(s.Changes.Has(Nominated), s.Node) },
	}
	nominateFromStatus = option{
		word:  "nominate",
		read:  func(s *Step, _ string) error { s.Nominates = true; return nil },
		write: func(s *Step) []string { return once(s.Nominates && !s.Changes.Has(Nominated), "") },
	}
	nominateNode = option{
		word: "nominate=",
		read: func(s *Step, value string) error {
			s.Nominates, s.Changes = true, Nominated
			return nodeOrNone.read(s, value)
		},
		write: func(s *Step) []string { return once(s.Changes.Has(Nominated), nodeOrNone.write(s)) },
	}
	pendingPlugin = option{
		word: "pending=",
		read: func(s *Step, value string) error {
			plugin, err := pluginWords.parse(value)
			s.Plugins |= plugin.Set()
			s.Pending |= plugin.Set()
			return err
		},
		write: func(s *Step) []string { return s.Pending.Names() },
	}
	byPlugin = option{
		word: "by=",
		read: func(s *Step, value string) error {
			plugin, err := pluginWords.parse(value)
			s.Plugins |= plugin.Set()
			return err
		},
		write: func(s *Step) []string { return s.Plugins.Names() },
	}
	hintError = option{
		word: "hint=",
		read: func(s *Step, value string) error {
			if value != "error" {
				return usertext.Unknown("hint", value, []string{"error"})
			}
			s.Error = true
			return nil
		},
		write: func(s *Step) []string { return once(s.Error, "error") },
	}
)

func readOther(s *Step, word string) error {
	if word == "and" {
		return errors.New(`"and" cannot be a pod's name here, because it joins two steps`)
	}
	other, err := parseName("pod", word)
	s.Others = append(s.Others, other)
	return err
}

func flag(word string, field func(*Step) *bool) option {
	return option{
		word:  word,
		read:  func(s *Step, _ string) error { *field(s) = true; return nil },
		write: func(s *Step) []string { return once(*field(s), "") },
	}
}

func change(word string, c Changes) option {
	return option{
		word:  word,
		read:  func(s *Step, _ string) error { s.Changes |= c; return nil },
		write: func(s *Step) []string { return once(s.Changes.Has(c), "") },
	}
}

func rejector(p Plugin) option {
	return option{
		word:  p.String(),
		read:  func(s *Step, _ string) error { s.Plugins |= p.Set(); return nil },
		write: func(s *Step) []string { return once(s.Plugins.Has(p) && !s.Pending.Has(p), "") },
	}
}

func once(present bool, value string) []string {
	if present {
		return []string{value}
	}
	return nil
}
