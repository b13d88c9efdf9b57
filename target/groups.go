package target

import "github.com/queueconform/queueconform/model"

// Group is one version of a PodGroup or CompositePodGroup object. See [model.Group] for the fields.
type Group = model.Group

// GroupUpdater is a [Grouper] that is told of updates to groups. Its Pop must set [Attempt.Groups].
// It enables the update-group step and the rule group/object.
type GroupUpdater interface {
	// UpdateGroup is called with the new version of a group, in which only Generation has changed. It must move no pod.
	UpdateGroup(Group) error
}

// Composer is a [GroupUpdater] that supports composite groups, which hold other groups. It enables the steps add-composite,
// update-composite and delete-composite, and the option parent=, in traces that have the feature gate CompositePodGroup on.
type Composer interface {
	// AddNested is called instead of AddGroup for a group that is composite or has a parent.
	AddNested(Group) error
	// DeleteNested is called instead of DeleteGroup for a group that is composite or has a parent.
	DeleteNested(Group) error
}
