package impl

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/queueconform/queueconform/impl"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var results = [...]impl.Result{trace.Succeeded: impl.Scheduled, trace.Rejected: impl.Rejected, trace.Errored: impl.Erred}

func (q queue) AddGroup(name string, priority int32) error {
	q.inner.AddGroup(target.KeyOf(name), priority)
	return nil
}

func (q queue) AddNested(g target.Group) error { return q.UpdateGroup(g) }

func (q queue) UpdateGroup(g target.Group) error {
	q.inner.SetGroup(impl.Group{
		Key: target.KeyOf(g.Name), Composite: g.Composite, Parent: target.KeyOf(g.Parent).Name, Priority: g.Priority, Generation: g.Generation,
	})
	return nil
}

func (q queue) DeleteGroup(name string) error {
	q.inner.DeleteGroup(target.KeyOf(name))
	return nil
}

func (q queue) DeleteNested(g target.Group) error {
	if !g.Composite {
		return q.DeleteGroup(g.Name)
	}
	q.inner.DeleteComposite(target.KeyOf(g.Name))
	return nil
}

func (q queue) groupAttempt(popped impl.Attempt) *target.Attempt {
	end := q.inner.EndGroup
	if popped.Groups[0].Composite {
		end = q.inner.EndComposite
	}
	attempt := &target.Attempt{End: func(o trace.Outcome) error { return end(popped.Group, results[o]) }}
	for _, pod := range popped.Pods {
		attempt.Members = append(attempt.Members, q.attempt(pod))
	}
	for _, g := range popped.Groups {
		group := target.Group{Name: nameOf(g.Key.Namespace, g.Key.Name), Composite: g.Composite, Priority: g.Priority, Generation: g.Generation}
		if g.Parent != "" {
			group.Parent = nameOf(g.Key.Namespace, g.Parent)
		}
		attempt.Groups = append(attempt.Groups, group)
	}
	return attempt
}

func nameOf(namespace, name string) string {
	if namespace == metav1.NamespaceDefault {
		return name
	}
	return target.NameOf(&metav1.ObjectMeta{Namespace: namespace, Name: name})
}
