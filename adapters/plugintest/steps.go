package plugintest

import (
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// What can lag besides a watch, and the last words of "do pod a terminating" and "do pod a finished".
const (
	lagAttempt, lagPostFilter, lagPlugins = "attempt", "post-filter", "plugins"
	terminating, finished                 = "terminating", "finished"
)

var (
	terminatePod = pods.Write() + " " + terminating
	finishPod    = pods.Write() + " " + finished
)

// handlerLagOf returns the form of a step that makes the scheduler's or the plugins' handlers lag, for one of the given kinds.
func handlerLagOf(kinds ...string) objects.Form {
	return objects.Form(objects.LagHandlerStep + " " + strings.Join(kinds, "|") + " " + lagPlugins + "|" + theScheduler)
}

// steps returns the target's custom steps: first the general forms that match any step, and then the steps of each theme.
func (d *declarations) steps() (steps []target.Step) {
	var builtIn, all []string
	for i, kind := range d.kindList {
		step := kind.Describe().Step
		if all = append(all, step); i < len(d.kindList)-d.numResources {
			builtIn = append(builtIn, step)
		}
		for _, general := range kind.AllSteps() {
			if step == podGroups.Step {
				general.Feature = trace.GenericWorkload
			}
			steps = append(steps, general)
		}
	}
	general := objects.Theme{Name: objects.Anything, Weight: 2, Steps: forms{
		terminatePod, finishPod, objects.CatchUp, objects.Relist, objects.Restart, handlerLagOf(builtIn...),
		objects.Fault(append([]string{bindingWrite, statusWrite, disruptionWrite, evictionWrite, allocationWrite, otherWrite}, all...)...),
	}}
	timing := objects.Theme{Name: "timing", Steps: forms{
		objects.Lag(append([]string{lagAttempt, lagPostFilter, lagPlugins}, all...)...), objects.Lag(lagAttempt), handlerLagOf(builtIn...),
		objects.CatchUp, objects.CatchUp, objects.Relist, pods.Write(podCPU),
	}}
	return append(steps, objects.StepsOf(slices.Concat([]objects.Theme{general, timing}, d.themes, themes, churnThemes, gangThemes())...)...)
}

// Do implements [target.Stepper]. It runs a step, and then lets the scheduler come to rest.
func (c *cluster) Do(step string, words []string) (applied bool, err error) {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" })
	if _, writes := c.kinds[step]; writes {
		err = c.record(func() (err error) {
			applied, err = c.write(step, words[0], words[1:])
			return err
		})
	} else {
		applied, err = c.disturb(step, words)
		c.disturbed = c.disturbed || applied
	}
	if applied && err == nil {
		c.settle()
	}
	return applied, err
}

// disturb runs a step that writes no object.
func (c *cluster) disturb(step string, words []string) (applied bool, err error) {
	switch step {
	case objects.LagStep:
		return c.lag(words[0]), nil
	case objects.LagHandlerStep:
		return c.lagHandler(words[0], words[1]), nil
	case objects.CatchUp:
		return c.catchUp(), nil
	case objects.Relist:
		return c.relist(), nil
	case objects.Restart:
		return true, c.restart()
	default:
		return c.faults.Arm(words[0], apiserver.Fault(words[1])), nil
	}
}

// write creates, changes or deletes an object. It returns false if nothing changes, or if a real cluster would refuse the write.
func (c *cluster) write(step, name string, words []string) (applied bool, err error) {
	pod, exists := c.server.Find(c.kinds[step].Describe().Resource, "", name).(*v1.Pod)
	running := exists && pod.Spec.NodeName != "" && !apiserver.Finished(pod)
	switch {
	case slices.Contains(words, terminating):
		if !running || pod.DeletionTimestamp != nil {
			return false, nil
		}
		return true, c.server.Update(pods.Resource, apiserver.Terminating(pod, v1.DefaultTerminationGracePeriodSeconds))
	case slices.Contains(words, finished):
		if !running {
			return false, nil
		}
		pod = apiserver.Clone(pod)
		pod.Status.Phase = v1.PodSucceeded
		return true, c.server.Update(pods.Resource, pod)
	default:
		return c.kinds[step].Apply(c.server, name, words, c.beforeCreate)
	}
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
