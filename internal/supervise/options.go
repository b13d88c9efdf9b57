package supervise

import (
	"fmt"
	"maps"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
)

// underFlags adds a test's own options to those of the flags, and says which it has left out.
// What the test fixes or rules out describes its queue, so that holds. How widely to search is the command's to say.
func underFlags(test worker.Test, flags session.Options) (opts session.Options, notes []string) {
	opts = flags
	opts.KnownIDs = slices.Concat(flags.KnownIDs, test.Known)
	opts.Known = slices.Concat(flags.Known, test.Entries)
	opts.NoCorpus = flags.NoCorpus || test.NoCorpus
	opts.Scope = overlay(test.Scope, flags.Scope)
	leftOut := func(option, flag string) {
		notes = append(notes, fmt.Sprintf("the test's props.%s holds only under go test; here it takes %s", option, flag))
	}
	if test.Scope.AllFeatures && !flags.Scope.AllFeatures {
		leftOut("AllFeatures", "--all-features")
	}
	if test.Scope.Concurrent && !flags.Scope.Concurrent {
		leftOut("Concurrent", "--race")
	}
	if test.Out != "" {
		leftOut("Out", "--out")
	}
	return opts, notes
}

// overlay adds to the flags what a test fixes or rules out. The flags win each key.
func overlay(test, flags capability.Scope) capability.Scope {
	flags.Settings, flags.Features = union(test.Settings, flags.Settings), union(test.Features, flags.Features)
	flags.Without, flags.Skip = slices.Concat(test.Without, flags.Without), slices.Concat(test.Skip, flags.Skip)
	flags.Invariants = flags.Invariants || test.Invariants
	return flags
}

func union[M ~map[K]V, K comparable, V any](below, above M) M {
	if len(below) == 0 {
		return above
	}
	all := maps.Clone(below)
	maps.Copy(all, above)
	return all
}
