package plugintest

import (
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// These are the words of "do pod a terminating", "do lag attempt", "do lag plugins" and "do catch-up".
const (
	terminating            = "terminating"
	lag, catchUp           = "lag", "catch-up"
	lagAttempt, lagPlugins = "attempt", "plugins"
)

// stepsOf returns the target's custom steps: first the general forms that match any step, and then the steps of each theme.
func stepsOf(kinds []objects.AnyKind, custom []objects.Theme) (steps []target.Step) {
	lagTargets := []string{lagAttempt, lagPlugins}
	for _, kind := range kinds {
		steps, lagTargets = append(steps, kind.AllSteps()...), append(lagTargets, kind.Describe().Step)
	}
	steps = append(steps, target.Step{Form: string(terminatePod), Theme: objects.Anything})
	timing := objects.Theme{Name: "timing", Steps: forms{
		lag + " " + lagAttempt, objects.Form(lag + " " + strings.Join(lagTargets, "|")), catchUp, catchUp, pods.Write(podCPU),
	}}
	return append(steps, objects.StepsOf(slices.Concat(custom, themes, []objects.Theme{timing})...)...)
}

var terminatePod = pods.Write() + " " + terminating

// Do implements [target.Stepper]. It runs a step, and then lets the scheduler come to rest.
func (c *cluster) Do(step string, words []string) (applied bool, err error) {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	switch step {
	case lag:
		applied, c.lagged = c.lag(words[0]), true
	case catchUp:
		applied = c.catchUp()
	default:
		err = c.record(func() (err error) {
			applied, err = c.write(step, words[0], words[1:])
			return err
		})
	}
	if applied {
		c.settle()
	}
	return applied, err
}

// lag holds back the scheduler's watch of one kind, the plugins' own watches, or the end of every attempt, until a catch-up step.
func (c *cluster) lag(what string) (applied bool) {
	switch what {
	case lagAttempt:
		return c.attempts.hold()
	case lagPlugins:
		return c.server.HoldPlugins()
	default:
		return c.server.Hold(c.kinds[what].Describe().Resource)
	}
}

func (c *cluster) catchUp() (applied bool) {
	applied = c.server.Holding()
	c.server.Release()
	// Deliver the held writes first, so that they arrive while a held attempt is still in flight.
	c.deliver()
	return c.attempts.release() || applied
}

// write creates, changes or deletes an object. It returns false if nothing changes, or if a real cluster would refuse the write.
func (c *cluster) write(step, name string, words []string) (applied bool, err error) {
	if !slices.Contains(words, terminating) {
		return c.kinds[step].Apply(c.server, name, words, c.beforeCreate)
	}
	pod, exists := c.server.Find(pods.Resource, "", name).(*v1.Pod)
	if !exists || pod.Spec.NodeName == "" || pod.DeletionTimestamp != nil {
		return false, nil
	}
	return true, c.server.Update(pods.Resource, apiserver.Terminating(pod))
}

// beforeCreate sets a new pod's schedulerName to the profile under test, and creates a new object's namespace if it is missing.
func (c *cluster) beforeCreate(o apiserver.Object) (err error) {
	if pod, ok := o.(*v1.Pod); ok {
		pod.Spec.SchedulerName = c.profile.ProfileName()
	}
	if namespace := o.GetNamespace(); namespace != "" {
		_, err = c.write(namespaces.Step, namespace, nil)
	}
	return err
}
