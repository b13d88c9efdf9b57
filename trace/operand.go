package trace

import "cmp"

// operand is a required word at a fixed position after the step's name.
type operand struct {
	// what describes the operand in the error message for a step that lacks it.
	what  string
	read  func(s *Step, word string) error
	write func(s *Step) string
}

// noNode is the word that clears a nomination, as in "nominate a none".
const noNode = "none"

var (
	pod         = name("pod", func(s *Step) *string { return &s.Pod })
	group       = name("group", func(s *Step) *string { return &s.Group })
	parentGroup = name("group", func(s *Step) *string { return &s.Parent })
	node        = name("node", func(s *Step) *string { return &s.Node })

	nodeOrNone = operand{
		what: "a node",
		read: func(s *Step, word string) error {
			if word == noNode || word == `""` {
				return nil
			}
			return node.read(s, word)
		},
		write: func(s *Step) string { return cmp.Or(s.Node, noNode) },
	}
	event = operand{
		what:  "node, quota or pod",
		read:  func(s *Step, word string) (err error) { s.Trigger, err = parseEvent(word); return err },
		write: func(s *Step) string { return s.Trigger.String() },
	}
	duration = operand{
		what:  "a duration",
		read:  func(s *Step, word string) (err error) { s.Duration, err = parseDuration(word); return err },
		write: func(s *Step) string { return formatDuration(s.Duration) },
	}
	outcome = operand{
		what:  "success, rejected or error",
		read:  func(s *Step, word string) (err error) { s.Outcome, err = outcomeWords.parse(word); return err },
		write: func(s *Step) string { return s.Outcome.String() },
	}
)

func name(noun string, field func(*Step) *string) operand {
	return operand{
		what:  "a " + noun,
		read:  func(s *Step, word string) (err error) { *field(s), err = parseName(noun, word); return err },
		write: func(s *Step) string { return *field(s) },
	}
}
