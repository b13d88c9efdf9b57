package ops

import (
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Drawing says how the generator draws one type of step.
type Drawing struct {
	// Weight is the relative frequency with which the step is drawn, or Never. A drawn step that does not apply is discarded.
	Weight int
	// Sweeps is true if the generator may repeat the step for every pod, so that several pods end up in the same place.
	Sweeps bool
	// Aim draws the options that decide whether the step applies. Fill draws the other options, for a step that does apply.
	Aim, Fill func(*Draft)
}

// Never is the weight of a step that is never drawn at random.
const Never = -1

// The names that drawn steps use.
var (
	PodNames   = [...]string{"a", "b", "c", "d", "e", "f"}
	GroupNames = [...]string{"g", "h"}
	// namespacedPods replaces PodNames in a trace with two namespaces. Each name is used in both namespaces.
	namespacedPods = [len(PodNames)]string{"a", "other/a", "b", "other/b", "c", "other/c"}
	nodeNames      = [...]string{"n1", "n2"}
)

// DrawContext is the state of a trace that is being generated.
type DrawContext struct {
	Dice
	// Model is in the state that the steps so far lead to.
	Model model.Reference
	Can   capability.Set
	// Custom holds the custom steps that may be drawn.
	Custom capability.CustomSteps
	// LastWords holds the words of the most recent custom step.
	LastWords []string
	// Pods and Groups say how many pod names and group names the trace uses.
	Pods, Groups int
	// Composites are the names of the composite groups.
	Composites [2]string
}

// PodName returns the name of the trace's i-th pod.
func (s *DrawContext) PodName(i int) string {
	if s.Can.Has(capability.Namespaces) {
		return namespacedPods[i]
	}
	return PodNames[i]
}

// Weight returns the weight of a type of step in this trace, or Never if the trace lacks a capability that the step needs.
func (s *DrawContext) Weight(op trace.Op) int {
	switch spec := Of(op); {
	case !s.Can.Has(spec.Needs):
		return Never
	case op == trace.Do:
		return s.Custom.Weight()
	default:
		return spec.Draw.Weight
	}
}

// Draft is a candidate for the next step of a trace.
type Draft struct {
	*DrawContext
	Step trace.Step
	// Pod is the model's view of the pod that was passed to Draw. It is set even if the step names no pod.
	Pod model.Pod
	// Then holds the forms of the custom steps that must follow Step.
	Then []capability.Form
	// namespace is the prefix of Pod's name, such as "other/", or "" for the default namespace.
	namespace string
}

// Draw sets d.Step to a random step of the given type for a pod. It reports whether the step applies and the target supports it.
func (d *Draft) Draw(op trace.Op, pod string) bool {
	spec := Of(op)
	d.Step, d.Then, d.namespace = trace.Step{Op: op}, nil, pod[:strings.IndexByte(pod, '/')+1]
	switch spec.Subject {
	case OnePod:
		d.Step.Pod = pod
	case OneGroup:
		d.Step.Group = d.group()
	case OneComposite:
		d.Step.Group = d.composite()
	}
	if spec.Draw.Aim != nil {
		spec.Draw.Aim(d)
	}
	if !d.Model.Applies(d.Step) {
		return false
	}
	d.Pod = d.Model.Pod(pod)
	if spec.Draw.Fill != nil {
		spec.Draw.Fill(d)
	}
	return d.Can.Has(Needs(&d.Step))
}

func (d *Draft) inNamespace(name string) string { return d.namespace + name }
func (d *Draft) anyPod() string                 { return d.PodName(d.IntN(d.Pods)) }
func (d *Draft) group() string                  { return d.inNamespace(GroupNames[d.IntN(d.Groups)]) }
func (d *Draft) composite() string              { return d.inNamespace(Pick(d.Dice, d.Composites[:]...)) }
func (d *Draft) node() string                   { return Pick(d.Dice, nodeNames[0], nodeNames[0], nodeNames[1]) }
func (d *Draft) nodeOrNone() string             { return Pick(d.Dice, nodeNames[0], nodeNames[1], "") }
func (d *Draft) priority() int32                { return Pick[int32](d.Dice, 0, 0, 0, 1, 2, -1) }

// Source provides random choices. IntN returns a number from 0 to n-1, where 0 stands for the simplest choice.
type Source interface{ IntN(n int) int }

// Dice adds convenience methods to a [Source].
type Dice struct{ Source }

// OneIn returns true with a probability of 1/n.
func (d Dice) OneIn(n int) bool { return d.IntN(n) == n-1 }

// Pick returns one of the options at random.
func Pick[T any](d Dice, options ...T) T { return options[d.IntN(len(options))] }
