package supervise

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/worker"
)

// underFlags adds a test's own options to those of the flags, and says which it has left out.
// What the test fixes or rules out describes its queue, so that holds. How widely to search is the command's to say.
func underFlags(test worker.Test, flags session.Options) (opts session.Options, notes []string) {
	opts = flags
	opts.KnownIDs = slices.Concat(flags.KnownIDs, test.Known)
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

// overlay joins the maps and lists of two scopes, whatever fields a scope has. The flags win each key, and every switch.
func overlay(test, flags profile.Scope) profile.Scope {
	below, above := reflect.ValueOf(test), reflect.ValueOf(&flags).Elem()
	for i := range below.NumField() {
		switch theirs, ours := below.Field(i), above.Field(i); {
		case theirs.IsZero() || theirs.Kind() == reflect.Bool:
		case ours.IsZero():
			ours.Set(theirs)
		case ours.Kind() == reflect.Slice:
			ours.Set(reflect.AppendSlice(theirs, ours))
		case ours.Kind() == reflect.Map:
			for key, value := range ours.Seq2() {
				theirs.SetMapIndex(key, value)
			}
			ours.Set(theirs)
		}
	}
	return flags
}
