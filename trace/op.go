package trace

import "errors"

// Op is the type of a step, such as add or pop.
type Op uint8

// The types of step. docs/traces.md describes each. Later releases may append more.
const (
	Add Op = iota
	Update
	Delete
	Withdraw
	Gate
	Ungate
	Pop
	Fail
	Done
	Event
	Activate
	Advance
	Nominate
	Assume
	Bind
	Restart
	Lag
	CatchUp
	AddGroup
	DeleteGroup
	EndGroup
	Close
	Expect
	// Do is a custom step, which the adapter defines.
	Do
	Relist
	Stall
	Land
	UpdateGroup
	AddComposite
	UpdateComposite
	DeleteComposite
)

// syntax describes how one type of step is written: its name, its operands, and then options in any order.
type syntax struct {
	name     string
	operands []operand
	options  []option
	// rest, if set, parses all the words after the name, instead of operands and options.
	rest func(s *Step, words []string) error
	// finish, if set, validates the step once all its options are parsed.
	finish func(*Step) error
}

var grammar = [...]syntax{
	Add: {name: "add", operands: []operand{pod}, finish: finishAdd, options: []option{
		priority, change("gates", Gates), change("hold", Hold), nominated, inGroup, secondProfile,
	}},
	Update: {name: "update", operands: []operand{pod}, finish: finishUpdate, options: []option{
		change("label", Label), change("toleration", Toleration), change("annotation", Annotation),
		change("drop-gates", DropGates), change("hold", Hold), change("unhold", Unhold), nominated, newPriority,
	}},
	Delete:   {name: "delete", operands: []operand{pod}},
	Withdraw: {name: "withdraw", operands: []operand{pod}},
	Gate:     {name: "gate", operands: []operand{pod}, options: []option{errorFlag}},
	Ungate:   {name: "ungate", operands: []operand{pod}},
	Pop:      {name: "pop", options: []option{waiting}},
	Fail: {name: "fail", operands: []operand{pod}, finish: finishFail, options: []option{
		rejector(FitPlugin), rejector(AffinityPlugin), rejector(GatesPlugin), rejector(HoldPlugin), rejector(QuotaPlugin),
		pendingPlugin, noRejector, nominateFromStatus, nominateNode,
	}},
	Done:        {name: "done", operands: []operand{pod}},
	Event:       {name: "event", operands: []operand{event}, options: []option{onlyPod, byPlugin, exceptPod, hintError}, finish: finishEvent},
	Activate:    {name: "activate", operands: []operand{pod}, options: []option{otherPod}},
	Advance:     {name: "advance", operands: []operand{duration}},
	Nominate:    {name: "nominate", operands: []operand{pod, nodeOrNone}},
	Assume:      {name: "assume", operands: []operand{pod, node}, options: []option{exclusive}},
	Bind:        {name: "bind", operands: []operand{pod}, options: []option{errorFlag}},
	Restart:     {name: "restart"},
	Lag:         {name: "lag"},
	CatchUp:     {name: "catch-up"},
	AddGroup:    {name: "add-group", operands: []operand{group}, options: []option{priority, parent}, finish: finishNested},
	DeleteGroup: {name: "delete-group", operands: []operand{group}},
	EndGroup:    {name: "end-group", operands: []operand{group, outcome}},
	Close:       {name: "close"},
	Expect:      {name: "expect", rest: readExpectations},
	Do:          {name: "do", rest: readWords},
	Relist:      {name: "relist"},
	Stall:       {name: "stall", operands: []operand{pod}},
	Land:        {name: "land", operands: []operand{pod}},

	UpdateGroup:     {name: "update-group", operands: []operand{group}},
	AddComposite:    {name: "add-composite", operands: []operand{group}, options: []option{priority, parent}, finish: finishNested},
	UpdateComposite: {name: "update-composite", operands: []operand{group}},
	DeleteComposite: {name: "delete-composite", operands: []operand{group}},
}

var opWords = func() words[Op] {
	w := words[Op]{noun: "step"}
	for _, form := range grammar {
		w.names = append(w.names, form.name)
	}
	return w
}()

func (o Op) String() string { return opWords.name(o) }

// Ops returns every type of step.
func Ops() []Op {
	ops := make([]Op, len(grammar))
	for i := range ops {
		ops[i] = Op(i)
	}
	return ops
}

func finishAdd(s *Step) error    { return checkSameNamespace(s.Pod, s.Group) }
func finishNested(s *Step) error { return checkSameNamespace(s.Group, s.Parent) }

func finishEvent(s *Step) error {
	if s.Plugins != 0 && s.Pod == "" {
		return errors.New("by= needs only=, which names the pod for which the plugin's hint answers Queue")
	}
	return nil
}

func finishUpdate(s *Step) error {
	switch {
	case s.Changes == 0 && !s.SetsPriority:
		return errors.New("update needs a change, such as label")
	case s.Changes.Has(Hold) && s.Changes.Has(Unhold):
		return errors.New("update cannot both hold and unhold")
	}
	return nil
}

func finishFail(s *Step) error {
	if s.Error == (s.Plugins != 0) {
		return errors.New("fail needs either plugins, such as fit, or the word error")
	}
	s.Error = false // A parsed fail step represents an error by having no plugins.
	return nil
}
