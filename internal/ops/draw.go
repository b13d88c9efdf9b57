package ops

import (
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Drawing says how a generator draws one kind of step.
type Drawing struct {
	// Weight is how often it is proposed, or Never. A step that does not apply is proposed in vain.
	Weight int
	// Sweeps says that pods tend to take it together, so that several meet in one place.
	Sweeps bool
	// Aim draws what decides, besides the subject, whether the step applies. Fill draws the rest.
	Aim, Fill func(*Draft)
}

// Never is the weight of a step that is not proposed.
const Never = -1

// The names that drawn steps use.
var (
	PodNames   = [...]string{"a", "b", "c", "d", "e", "f"}
	GroupNames = [...]string{"g", "h"}
	// With two namespaces, each name is in both.
	namespacedPods = [len(PodNames)]string{"a", "other/a", "b", "other/b", "c", "other/c"}
	nodeNames      = [...]string{"n1", "n2"}
)

// DrawContext is what steps are drawn for.
type DrawContext struct {
	Dice
	// Model has played the steps so far.
	Model model.Reference
	Can   capability.Set
	// Custom are the target's own steps that may be drawn.
	Custom capability.CustomSteps
	// LastWords are those of the last one that was taken.
	LastWords []string
	// Pods and Groups are how many of the names are in use.
	Pods, Groups int
	// Composites are the names of the composite groups.
	Composites [2]string
}

// PodName returns one of the names in use.
func (s *DrawContext) PodName(i int) string {
	if s.Can.Has(capability.Namespaces) {
		return namespacedPods[i]
	}
	return PodNames[i]
}

// Weight returns how often a kind of step is proposed here, or Never.
func (s *DrawContext) Weight(op trace.Op) int {
	switch kind := Of(op); {
	case !s.Can.Has(kind.Needs):
		return Never
	case op == trace.Do:
		return s.Custom.Weight()
	default:
		return kind.Draw.Weight
	}
}

// Draft is a step that could come next.
type Draft struct {
	*DrawContext
	Step trace.Step
	// Pod is the one that the step names or, if it names none, was drawn for.
	Pod model.Pod
	// namespace is how that pod's name starts.
	namespace string
}

// Draw makes the draft a step of some kind, for one pod. It reports whether
// the step applies and the target can take it.
func (d *Draft) Draw(op trace.Op, pod string) bool {
	kind := Of(op)
	d.Step, d.namespace = trace.Step{Op: op}, pod[:strings.IndexByte(pod, '/')+1]
	switch kind.Subject {
	case OnePod:
		d.Step.Pod = pod
	case OneGroup:
		d.Step.Group = d.group()
	case OneComposite:
		d.Step.Group = d.composite()
	}
	if kind.Draw.Aim != nil {
		kind.Draw.Aim(d)
	}
	if !d.Model.Applies(d.Step) {
		return false
	}
	d.Pod = d.Model.Pod(pod)
	if kind.Draw.Fill != nil {
		kind.Draw.Fill(d)
	}
	return d.Can.Has(Needs(&d.Step))
}

func (d *Draft) beside(name string) string { return d.namespace + name }
func (d *Draft) anyPod() string            { return d.PodName(d.IntN(d.Pods)) }
func (d *Draft) group() string             { return d.beside(GroupNames[d.IntN(d.Groups)]) }
func (d *Draft) composite() string         { return d.beside(Pick(d.Dice, d.Composites[:]...)) }
func (d *Draft) node() string              { return Pick(d.Dice, nodeNames[0], nodeNames[0], nodeNames[1]) }
func (d *Draft) nodeOrNone() string        { return Pick(d.Dice, nodeNames[0], nodeNames[1], "") }
func (d *Draft) priority() int32           { return Pick[int32](d.Dice, 0, 0, 0, 1, 2, -1) }

// Source makes choices. IntN returns a number from 0 to n-1, and 0 is the plainest choice.
type Source interface{ IntN(n int) int }

// Dice adds the usual throws to a source.
type Dice struct{ Source }

// OneIn reports true once in n throws.
func (d Dice) OneIn(n int) bool { return d.IntN(n) == n-1 }

// Pick returns one of the options.
func Pick[T any](d Dice, options ...T) T { return options[d.IntN(len(options))] }
