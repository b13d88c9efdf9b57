package user

import (
	"os"
	"testing"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

func known() (options []props.Option) {
	if dir := os.Getenv("KNOWN_DIR"); dir != "" {
		options = append(options, props.KnownDir(dir))
	}
	if id := os.Getenv("KNOWN_ID"); id != "" {
		options = append(options, props.Known(id))
	}
	return options
}

func TestConform(t *testing.T) { props.Check(t, Target(), append(known(), props.Out(t.TempDir()))...) }

func FuzzConform(f *testing.F) { fuzz.Run(f, Target(), props.NoCorpus(), props.Out(f.TempDir())) }
