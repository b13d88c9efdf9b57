package check

import (
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
)

// Unchanged is the rule of the objects that a queue shares with an informer's cache.
var Unchanged = &Rule{
	Name:       "object/unchanged",
	Sentence:   "The queue does not change a pod that it is given.",
	Harmless:   true,
	Symptoms:   []string{"changed"},
	Needs:      capability.Objects,
	OmitsDrain: true,
	End: func(p *Pass, end *observation.Ending) {
		p.Checked(end.Given)
		if change := end.Changed; change != nil {
			p.adopt("changed", Violation{
				About: "pod " + change.Before.Name, Want: "the object as it was given", Got: "a changed one",
				// go-cmp varies its spaces at random, and reports should not.
				Details: "(-want +got)\n" + strings.ReplaceAll(cmp.Diff(change.Before, change.After), "\u00a0", " "),
			})
		}
	},
}
