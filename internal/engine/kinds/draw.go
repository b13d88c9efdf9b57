package kinds

import (
	"strings"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/reference"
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
	// Concerns reports whether the step can move a pod in a place, or change what later moves it.
	Concerns func(trace.Place) bool
	// Form tells apart the steps of this kind that would act differently on the pod, if their flags do not.
	Form func(*Draft) uint32
}

// Never is the weight of a step that is not proposed.
const Never = -1

func anywhere(trace.Place) bool { return true }
func nowhere(trace.Place) bool  { return false }

// The names that drawn steps use.
var (
	PodNames   = [...]string{"a", "b", "c", "d", "e", "f"}
	GroupNames = [...]string{"g", "h"}
	// With two namespaces, each name is in both.
	namespacedPods = [len(PodNames)]string{"a", "other/a", "b", "other/b", "c", "other/c"}
	nodeNames      = [...]string{"n1", "n2"}
)

// Stage is what steps are drawn for.
type Stage struct {
	Dice
	// Model has played the steps so far.
	Model reference.Model
	Can   profile.Capability
	// Own are the target's own steps that may be drawn.
	Own profile.OwnSteps
	// LastWords are those of the last one that was taken.
	LastWords []string
	// Pods and Groups are how many of the names are in use.
	Pods, Groups int
	// Composites are the names of the composite groups.
	Composites [2]string
}

// PodName returns one of the names in use.
func (s *Stage) PodName(i int) string {
	if s.Can.Has(profile.Namespaces) {
		return namespacedPods[i]
	}
	return PodNames[i]
}

// Weight returns how often a kind of step is proposed here, or Never.
func (s *Stage) Weight(op trace.Op) int {
	switch kind := Of(op); {
	case !s.Can.Has(kind.Needs):
		return Never
	case op == trace.Do:
		return s.Own.Weight()
	default:
		return kind.Draw.Weight
	}
}

// Draft is a step that could come next.
type Draft struct {
	*Stage
	Step trace.Step
	// Pod is the one that the step names or, if it names none, was drawn for.
	Pod model.Pod
	// Variety tells apart the forms of a step that its fields do not.
	Variety int
	// namespace is how that pod's name starts.
	namespace string
}

// Draw makes the draft a step of some kind, for one pod. It reports whether
// the step applies and the target can take it.
func (d *Draft) Draw(op trace.Op, pod string) bool {
	kind := Of(op)
	d.Step, d.Variety, d.namespace = trace.Step{Op: op}, 0, pod[:strings.IndexByte(pod, '/')+1]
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

// Form returns a number that two drafts of one kind share if they would act alike.
func (d *Draft) Form() uint32 {
	if form := Of(d.Step.Op).Draw.Form; form != nil {
		return form(d)
	}
	s := &d.Step
	return Flags(s.Error, s.Exclusive, s.Wait, s.Node == "") | uint32(s.Outcome)<<4 | uint32(d.Variety)<<6
}

// Flags returns a bit for each value.
func Flags(values ...bool) (bits uint32) {
	for i, v := range values {
		if v {
			bits |= 1 << i
		}
	}
	return bits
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
