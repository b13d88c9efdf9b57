package plugintest

import (
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// The words of the steps that set no field.
const (
	terminating            = "terminating"
	lag, catchUp           = "lag", "catch-up"
	lagAttempt, lagPlugins = "attempt", "plugins"
)

// stepsOf returns the forms that allow every step, and then the steps of the themes.
func stepsOf(kinds []objects.AnyKind, own []objects.Theme) (steps []target.Step) {
	laggards := []string{lagAttempt, lagPlugins}
	for _, kind := range kinds {
		steps, laggards = append(steps, kind.AllSteps()...), append(laggards, kind.Describe().Step)
	}
	steps = append(steps, target.Step{Form: string(terminatePod), Theme: objects.Anything})
	timing := objects.Theme{Name: "timing", Steps: forms{
		lag + " " + lagAttempt, objects.Form(lag + " " + strings.Join(laggards, "|")), catchUp, catchUp, pods.Write(podCPU),
	}}
	return append(steps, objects.StepsOf(slices.Concat(own, themes, []objects.Theme{timing})...)...)
}

var terminatePod = pods.Write() + " " + terminating

// Do takes a step, and lets the scheduler come to rest.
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

// lag holds back the scheduler's watches of one kind, the plugins' own watches, or the end of every attempt.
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
	// The writes that the watches held back arrive while any held attempt is still open.
	c.deliver()
	return c.attempts.release() || applied
}

// write creates, changes or deletes an object, unless a real cluster would not.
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

// beforeCreate gives a pod to the scheduler under test, and creates the namespace of any object.
func (c *cluster) beforeCreate(o apiserver.Object) (err error) {
	if pod, ok := o.(*v1.Pod); ok {
		pod.Spec.SchedulerName = c.profile.ProfileName()
	}
	if namespace := o.GetNamespace(); namespace != "" {
		_, err = c.write(namespaces.Step, namespace, nil)
	}
	return err
}
