// Package corpus holds the stored traces that ship with the suite. Each reproduces a bug or shows one part of the contract.
// A run replays them before its random traces, and they seed the fuzzer.
package corpus

import (
	"embed"
	"iter"
	"path"

	"github.com/queueconform/queueconform/trace"
)

//go:embed traces/*.trace plugins/*.trace kueue/*.trace
var files embed.FS

// All yields the file name and a fresh copy of each trace for queues, sorted by name.
func All() iter.Seq2[string, trace.Trace] { return in("traces") }

// Plugins is like [All], but yields the traces for a scheduler with its real plugins.
func Plugins() iter.Seq2[string, trace.Trace] { return in("plugins") }

// Kueue is like [All], but yields the traces for the whole of Kueue.
func Kueue() iter.Seq2[string, trace.Trace] { return in("kueue") }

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

// must panics on an error. None is expected, because the files are embedded and a test parses them all.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
