package trace

import "cmp"

// operand is a word whose position after the step's name is fixed.
type operand struct {
	// what says what is missing, if it is.
	what  string
	read  func(s *Step, word string) error
	write func(s *Step) string
}

// noNode is how a nominate step spells the empty nomination.
const noNode = "none"

var (
	pod   = name("pod", func(s *Step) *string { return &s.Pod })
	group = name("group", func(s *Step) *string { return &s.Group })
	above = name("group", func(s *Step) *string { return &s.Parent })
	node  = name("node", func(s *Step) *string { return &s.Node })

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

func name(kind string, field func(*Step) *string) operand {
	return operand{
		what:  "a " + kind,
		read:  func(s *Step, word string) (err error) { *field(s), err = parseName(kind, word); return err },
		write: func(s *Step) string { return *field(s) },
	}
}
