package supervise

import (
	"fmt"
	"maps"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
)

// mergeOptions combines the props options of a test with the command's flags, and returns a note for each option that it ignores.
// Options that describe the queue are kept. Options that widen the search or set the output folder are left to the flags.
func mergeOptions(test worker.Test, flags session.Options) (opts session.Options, notes []string) {
	opts = flags
	opts.KnownIDs = slices.Concat(flags.KnownIDs, test.Known)
	opts.Known = slices.Concat(flags.Known, test.Entries)
	opts.NoCorpus = flags.NoCorpus || test.NoCorpus
	opts.Scope = mergeScope(test.Scope, flags.Scope)
	leftOut := func(option, flag string) {
		notes = append(notes, fmt.Sprintf("the test's props.%s applies only under go test; with conform, use %s", option, flag))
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

// mergeScope adds a test's settings, feature gates and exclusions to the flags. Where both set the same key, the flag wins.
func mergeScope(test, flags capability.Scope) capability.Scope {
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
