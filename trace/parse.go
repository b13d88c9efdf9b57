package trace

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/spelling"
)

// operand is a word whose place after the step's name is fixed.
type operand string

const (
	podOperand      operand = "a pod"
	groupOperand    operand = "a group"
	nodeOperand     operand = "a node"
	eventOperand    operand = "node or quota"
	durationOperand operand = "a duration"
	outcomeOperand  operand = "success, rejected or error"
)

// noNode is how a nominate step spells the empty nomination.
const noNode = "none"

// syntax gives each step's operands, then the options that may follow in any
// order. An option that ends in = takes a value.
var syntax = map[Op]struct {
	operands []operand
	options  []string
}{
	Add:         {[]operand{podOperand}, []string{"priority=", "gates", "hold", "nominated=", "group="}},
	Update:      {[]operand{podOperand}, []string{"label", "toleration", "annotation", "hold", "unhold", "drop-gates", "nominated="}},
	Delete:      {[]operand{podOperand}, nil},
	Withdraw:    {[]operand{podOperand}, nil},
	Gate:        {[]operand{podOperand}, []string{"error"}},
	Ungate:      {[]operand{podOperand}, nil},
	Pop:         {nil, []string{"wait"}},
	Fail:        {[]operand{podOperand}, []string{"fit", "affinity", "gates", "hold", "quota", "pending=", "error"}},
	Done:        {[]operand{podOperand}, nil},
	Event:       {[]operand{eventOperand}, []string{"only=", "hint="}},
	Activate:    {[]operand{podOperand}, nil},
	Advance:     {[]operand{durationOperand}, nil},
	Nominate:    {[]operand{podOperand, nodeOperand}, nil},
	Assume:      {[]operand{podOperand, nodeOperand}, []string{"exclusive"}},
	Bind:        {[]operand{podOperand}, []string{"error"}},
	AddGroup:    {[]operand{groupOperand}, []string{"priority="}},
	DeleteGroup: {[]operand{groupOperand}, nil},
	EndGroup:    {[]operand{groupOperand, outcomeOperand}, nil},
}

func parseStep(fields []string) (step Step, err error) {
	if step.Op, err = opWords.parse(fields[0]); err != nil {
		return step, spelling.Unknown("step", fields[0], slices.Concat(opWords.names, headerWords, []string{"and"}))
	}
	args := fields[1:]
	if step.Op == Expect {
		step.Expectations, err = parseExpectations(args)
		return step, err
	}
	form := syntax[step.Op]
	for i, kind := range form.operands {
		if i == len(args) {
			return step, fmt.Errorf("%s needs %s", step.Op, kind)
		}
		if err := step.setOperand(kind, args[i]); err != nil {
			return step, err
		}
	}
	for _, arg := range args[len(form.operands):] {
		option, value := arg, ""
		if i := strings.IndexByte(arg, '='); i >= 0 {
			option, value = arg[:i+1], arg[i+1:]
		}
		if !slices.Contains(form.options, option) {
			return step, spelling.Unknown("option of "+step.Op.String(), option, form.options)
		}
		if err := step.setOption(option, value); err != nil {
			return step, err
		}
	}
	return step, step.finish()
}

func (s *Step) setOperand(kind operand, word string) (err error) {
	switch kind {
	case podOperand:
		s.Pod, err = word, checkName("pod", word)
	case groupOperand:
		s.Group, err = word, checkName("group", word)
	case nodeOperand:
		if s.Op != Nominate || word != noNode && word != `""` {
			s.Node, err = word, checkName("node", word)
		}
	case eventOperand:
		s.Trigger, err = eventWords.parse(word)
	case durationOperand:
		s.Duration, err = parseDuration(word)
	case outcomeOperand:
		s.Outcome, err = outcomeWords.parse(word)
	}
	return err
}

func (s *Step) setOption(option, value string) error {
	switch option {
	case "error":
		s.Error = true
	case "wait":
		s.Wait = true
	case "exclusive":
		s.Exclusive = true
	case "only=":
		return s.setOperand(podOperand, value)
	case "group=":
		return s.setOperand(groupOperand, value)
	case "hint=":
		if s.Error = value == "error"; !s.Error {
			return spelling.Unknown("hint", value, []string{"error"})
		}
	case "priority=":
		n, err := strconv.ParseInt(value, 10, 32)
		if err != nil {
			return fmt.Errorf("priority takes a whole number of 32 bits, not %s", quote(value))
		}
		s.Priority = int32(n)
	case "nominated=":
		s.Changes |= Nominated
		if value != "" {
			return s.setOperand(nodeOperand, value)
		}
	case "pending=":
		plugin, err := pluginWords.parse(value)
		s.Plugins |= plugin.Set()
		s.Pending |= plugin.Set()
		return err
	default:
		if s.Op == Fail {
			s.Plugins |= 1 << slices.Index(pluginWords.names, option)
		} else {
			s.Changes |= 1 << slices.Index(changeNames, option)
		}
	}
	return nil
}

// finish checks the options against each other.
func (s *Step) finish() error {
	switch {
	case s.Op == Update && s.Changes == 0:
		return errors.New("update needs a change, such as label")
	case s.Changes.Has(Hold) && s.Changes.Has(Unhold):
		return errors.New("update cannot both hold and unhold")
	case s.Op == Fail && s.Error == (s.Plugins != 0):
		return errors.New("fail needs either plugins, such as fit, or the word error")
	case s.Op == Fail:
		s.Error = false // Having no plugins says it.
	}
	return nil
}

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,62}$`)

func checkName(kind, name string) error {
	if kind == "node" && name == noNode {
		return fmt.Errorf("%q cannot name a node; \"nominated=\" alone clears a nomination", noNode)
	}
	if !validName.MatchString(name) {
		return fmt.Errorf("%s cannot name a %s: use up to 63 letters, digits, - and _", quote(name), kind)
	}
	return nil
}

func parseDuration(word string) (time.Duration, error) {
	d, err := time.ParseDuration(word)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%s is not a duration such as 1500ms, 10s or 5m", quote(word))
	}
	return d, nil
}

func quote(word string) string { return strconv.Quote(spelling.Clip(word)) }
