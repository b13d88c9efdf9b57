package target

import "github.com/queueconform/queueconform/model"

// Group is one version of a group's object.
type Group = model.Group

// GroupUpdater is a [Grouper] that is told of new versions of a group, and sets [Attempt.Groups].
type GroupUpdater interface {
	UpdateGroup(Group) error
}

// Composer is a [GroupUpdater] whose groups can hold other groups.
// These two are called, in place of a Grouper's, for a group that is composite or has a parent.
type Composer interface {
	AddNested(Group) error
	DeleteNested(Group) error
}
