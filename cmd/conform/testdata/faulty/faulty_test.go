// Package faulty is a user's package whose queue has the fault that $FAULT names.
package faulty

import (
	"os"
	"testing"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/internal/selfcheck/faulty"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

func queue() target.Target {
	if os.Getenv("FAULT") == "nil" {
		return target.Target{}
	}
	return faulty.Target(faulty.Fault(os.Getenv("FAULT")))
}

func options() []props.Option {
	if dir := os.Getenv("KNOWN"); dir != "" {
		return []props.Option{props.KnownDir(dir)}
	}
	return nil
}

func TestConform(t *testing.T) { props.Check(t, queue(), options()...) }

func TestSecond(t *testing.T) {
	if os.Getenv("SECOND") != "" {
		props.Check(t, queue())
	}
}

func FuzzConform(f *testing.F) { fuzz.Run(f, queue(), options()...) }
