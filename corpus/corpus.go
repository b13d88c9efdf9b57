// Package corpus holds the regression traces: each has caught a fault, or pins a rule down.
// Every run replays them first, and they seed the fuzzer.
package corpus

import (
	"embed"
	"iter"
	"path"

	"github.com/queueconform/queueconform/trace"
)

//go:embed traces/*.trace plugins/*.trace
var files embed.FS

// All yields the file name and a fresh copy of each trace, in order of name.
func All() iter.Seq2[string, trace.Trace] { return in("traces") }

// Plugins yields the traces of a scheduler with its real plugins, as [All] does those of a queue.
func Plugins() iter.Seq2[string, trace.Trace] { return in("plugins") }

func in(folder string) iter.Seq2[string, trace.Trace] {
	return func(yield func(string, trace.Trace) bool) {
		for _, entry := range must(files.ReadDir(folder)) {
			text := must(files.ReadFile(path.Join(folder, entry.Name())))
			if !yield(entry.Name(), must(trace.Parse(entry.Name(), text))) {
				return
			}
		}
	}
}

// must panics, since the files are embedded and a test reads them all.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
